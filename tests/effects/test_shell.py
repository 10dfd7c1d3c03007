import shlex

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sessions.effects.programs import read_runs
from sessions.effects.step import effects_of
from sessions.model.events import Status
from tests.evidence.support import ROOT, edit, evidence_of, run


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("a 1 && b 2 || c; d | e &", ["a 1", "b 2", "c", "d", "e"]),
        ("echo 'rm -rf x; ls' # rm y", ["echo rm -rf x; ls"]),
        ("cat <<'EOF'\nrm -rf x\nEOF\nls", ["cat", "ls"]),
        (
            "git commit -m \"$(cat <<'EOF'\nit's (done\nEOF\n)\" >/dev/null; ls",
            ["cat", "git", "ls"],
        ),
        (
            "CI=1 sudo -u web env A=b timeout -k 1 60 uv run --with x python3.12 -m pytest -q",
            ["pytest -q"],
        ),
        ("bash -lc 'npx vitest@3 run'", ["vitest run"]),
        ("npm test \\\n  -- --run", ["npm test -- --run"]),
        ("if make; then ls; else pwd; fi", ["make", "ls", "pwd"]),
        ("T=tests/a.py; pytest $T \"${T}x\" '$T'", ["pytest tests/a.py tests/a.pyx $T"]),
        ("case $1 in a) ls;; b) pwd;; esac", ["ls", "pwd"]),
        ("diff <(ls a) b", ["ls a", "diff"]),
        ("echo `git rev-parse HEAD`", ["git rev-parse HEAD", "echo"]),
        ("echo \"at `pwd`\" 'not `ls`'", ["pwd", "echo"]),
        ('Write-Host "one`ntwo`nthree"', ["write-host"]),
        ("tidy() {\n  rm -r data\n}\nls", ["ls"]),
        ("tidy() { rm -r data; }; ls; tidy", ["ls", "rm -r data"]),
        ('function drop { rm "$1"; }\ndrop a.py; drop b.py', ["rm a.py", "rm b.py"]),
        ('try () { shift; "$@" || { ls; }; }; try label pytest -q', ["pytest -q", "ls"]),
        ("tidy() { rm a.py; }; trap tidy EXIT", ["rm a.py"]),
        ("again() { again; again; }; again", ["again", "again"]),
        ("function Clear-It($p) { Remove-Item $p }\nls", ["ls"]),
        ("command -v pytest", ["command -v pytest"]),
        (r"$out = .\venv\Scripts\python.exe -m pytest", ["pytest"]),
    ],
)
def test_what_a_line_runs(line, expected):
    runs = read_runs(line)
    assert [
        ran.text if " " in want else ran.program for ran, want in zip(runs, expected, strict=True)
    ] == expected


@pytest.mark.parametrize(
    ("line", "folder", "layer"),
    [
        ("cd web && cd ../api && make", "api", ""),
        ("(cd web && ls); make", "", ""),
        ("pushd web; popd; make", "", ""),
        ("uv run --directory api make", "api", ""),
        ("docker compose -f c.yml exec -T -e A=1 web make", "", "container web"),
        ("ssh -p 22 me@build-1 'cd /srv/app && make'", "/srv/app", "ssh build-1"),
        ("kubectl -n shop exec api-0 -- make", "", "pod api-0"),
    ],
)
def test_where_it_runs(line, folder, layer):
    last = read_runs(line)[-1]
    assert (last.program, last.folder, last.layer) == ("make", folder, layer)


@pytest.mark.parametrize(
    ("line", "vouched"),
    [
        ("make && ls", True),
        ("make | tail", False),
        ("set -o pipefail; make | tail", True),
        ("make; ls", False),
        ("set -e\nmake\nls", True),
        ("make || true", False),
        ("make || exit 1; ls", True),
        ("make &", False),
        ("! make", False),
        ("(make) && ls", True),
    ],
)
def test_whether_exit_zero_speaks_for_a_run(line, vouched):
    assert read_runs(line)[0].vouched is vouched


def changes(event):
    return [
        f"{change.action} {change.path}{'' if change.certain else '?'}"
        for change in effects_of(event, ROOT).changes
    ]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("rm -rf -- a.py data/", ["delete a.py", "delete data"]),
        (
            f"cd src && rm ../x.py {ROOT}/y.py /etc/z ~/shop/w",
            ["delete x.py", "delete y.py", "delete /etc/z", "delete w"],
        ),
        ("rm src/{a,b}.py", ["delete src/a.py", "delete src/b.py"]),
        ("echo x > a.py 2>&1; echo y >> b.py 2>/dev/null", ["add a.py", "update b.py"]),
        ("ls | tee -a a.txt", ["update a.txt"]),
        (
            "sed -i '' -e 's/a/b/' a.py; sed -n 1p b.py; sed -i.bak s/a/b/ c.py",
            ["update a.py", "update c.py"],
        ),
        (
            "yq -i '.a = 1' a.yaml; yq e -i .b=2 b.yaml; yq .c c.yaml",
            ["update a.yaml", "update b.yaml"],
        ),
        ("awk -i inplace '{print $1}' a.csv; awk '$1 > 2' b.csv", ["update a.csv"]),
        ("sort -o a.txt a.txt; sort b.txt; uniq c.txt d.txt", ["update a.txt", "update d.txt"]),
        ("jq . a.json | sponge a.json; sd old new b.py", ["update a.json", "update b.py"]),
        ("gzip a.log; gzip -k b.log; gzip -dc c.gz", ["update a.log"]),
        ("rsync -a --delete web/ site", ["delete site?", "add site"]),
        ("Rename-Item a.py b.py", ["delete a.py", "add b.py"]),
        ("sed -ni 1p a.py", ["update a.py"]),
        ("fd -e log -x rm", ["delete **/*?"]),
        ("perl -pi -e 's/a/b/' a.py", ["update a.py"]),
        ("mv a.py lib/; cp b.py c.py", ["delete a.py", "add lib/a.py", "add c.py"]),
        ("git rm a.py; git rm --cached b.py; git checkout -b x", ["delete a.py"]),
        ("git -C web checkout -- a.py; git pull", ["update web/a.py", "update .?"]),
        ("find logs -name '*.log' -delete", ["delete logs/**/*.log?"]),
        ("rm $TARGET", ["delete $TARGET?"]),
        ("for f in a b; do rm $f.py; done", ["delete a.py?", "delete b.py?"]),
        ("test -f a || rm b", ["delete b?"]),
        ("ssh host rm -r data", []),
        ("ruff format src; black --check .", ["update src?"]),
        ("patch -p1 <<EOF\n--- a/x.py\n+++ b/x.py\nEOF", ["update x.py"]),
        (
            "python - <<EOF\np = Path('a.py')\np.write_text(open('b.py').read())\nEOF",
            ["update a.py"],
        ),
        ("cat <<EOF | python\nimport os; os.remove('a.py')\nEOF", ["delete a.py"]),
        ("node -e \"fs.writeFileSync('a.js', s)\"", ["update a.js"]),
        (
            "@'\nrm x\n'@ | Set-Content -Encoding UTF8 src\\a.py; Remove-Item -Recurse data",
            ["add src/a.py", "delete data"],
        ),
    ],
)
def test_which_paths_change(line, expected):
    assert changes(run(line)) == expected


def test_a_step_that_failed_or_was_refused_proves_no_change():
    assert changes(run("rm data", status=Status.REFUSED)) == []
    assert changes(run("rm data; ls", "rm: cannot remove 'data': Is a directory")) == [
        "delete data?"
    ]
    assert changes(run("make && rm a", code=2)) == ["delete a?"]
    assert changes(run("rm a; make", code=2)) == ["delete a"]
    assert changes(edit(status=Status.ERROR)) == []


def test_windows_paths_are_relative_to_the_root_too():
    [change] = effects_of(edit(r"c:\Dev\Shop\src\a.py"), r"C:\Dev\shop").changes
    assert change.path == "src/a.py"


@pytest.mark.parametrize(
    ("line", "kinds"),
    [
        ("rm -r data", ["deletion"]),
        ("rm -rf node_modules /tmp/x; mv a.py b.py", []),
        ("git push -f origin main", ["push"]),
        ("git push --dry-run; echo git push", []),
        ("git reset --hard HEAD~1", ["reset"]),
        ("python -m pip install rich", ["install"]),
        ("python manage.py migrate", ["migration"]),
        ("psql -c 'DROP TABLE orders'", ["deletion"]),
        ("kubectl -n prod apply -f k.yml && npm run deploy", ["deploy", "deploy"]),
    ],
)
def test_risks(line, kinds):
    assert [risk.kind for risk in effects_of(run(line), ROOT).risks] == kinds


FRAGMENTS = """' " ` \\ $( ) ( $(( ${ } { ,a} << <<- <<< EOF > >> 2>&1 < | || && & ; # $x x=$x$x =
    @' '@ - -- -c -m -i -C -exec f() f function trap shift "$@" yq awk fd cd rm mv sed git find bash
    ssh python docker exec npm run go test make for in do done if fi case set -e eval xargs 中"""


@settings(max_examples=400, deadline=None)
@given(
    st.lists(st.sampled_from([*FRAGMENTS.split(), "\n", ""]) | st.text(max_size=3), max_size=20),
    st.sampled_from(["", " "]),
)
def test_any_line_can_be_read(parts, joint):
    line = joint.join(parts)
    runs = read_runs(line)
    assert all(earlier < index for index, ran in enumerate(runs) for earlier in ran.needs)
    assert all(check.step == 1 for check in evidence_of(run(line, line, 1)).runs)


@settings(max_examples=200, deadline=None)
@given(
    st.lists(
        st.text(st.characters(codec="utf-8", exclude_characters="\0@"), max_size=8), max_size=5
    )
)
def test_quoted_arguments_come_back_as_they_were(arguments):
    [only] = read_runs(shlex.join(["tool", *arguments]))
    assert only.arguments == arguments


@pytest.mark.parametrize(
    "piece",
    [
        "(",
        "$(",
        '"$(',
        "eval ",
        "sudo ",
        "{a,b}",
        "x=$x$x;",
        "<<E\n",
        "`",
        "a && ",
        "cd a;",
        "f() {",
        "f(){ g;g; };g(){ f;f; };f;",
    ],
)
def test_depth_and_size_are_bounded(piece):
    assert all(
        len(ran.needs) <= 32 and len(ran.folder) <= 1000 for ran in read_runs(piece * 3000 + "\nls")
    )
