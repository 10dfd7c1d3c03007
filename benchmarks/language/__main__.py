"""Prints every mistake, and then the scores. Usage: python -m benchmarks.language"""

from benchmarks.language.scoring import score_all

scores = score_all()
for score in scores.values():
    print(*score.mistakes, sep="\n")
for name, score in scores.items():
    print(f"{name}: found {score.right} of {score.wanted}; {score.wrong} found wrongly")
