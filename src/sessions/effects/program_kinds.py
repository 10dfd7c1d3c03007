"""The one table of what programs do to files. It imports nothing, so that hooks can afford it.

Names are as `programs.program_name` gives them. `writes.py` works out the paths of a run.
"""


def names(words: str) -> frozenset[str]:
    return frozenset(words.split())


# They change the paths that they are given.
REMOVERS = names("rm rmdir unlink trash shred rimraf remove-item ri del erase rd")
MOVERS = names("mv move move-item mi ren rename-item")
COPIERS = names("cp copy copy-item cpi ln rsync install")
FILLERS = names("""tee sponge touch truncate set-content add-content clear-content out-file
    new-item""")
CONVERTERS = names("dos2unix unix2dos sd")
COMPRESSORS = names("gzip gunzip bzip2 bunzip2 xz unxz zstd unzstd")
DOWNLOADERS = names("curl wget dd")
PATCHERS = names("patch apply_patch applypatch")

# They only read, unless an option or a second operand sends the result to a file.
FILTERS = names("sed gsed awk gawk yq sort uniq")
# They only read, unless told to delete or edit what they find.
FINDERS = names("find fd fdfind")

# They write whatever an inline script says.
INTERPRETERS = names("python node bun deno tsx ruby perl php")

FORMATTERS = names("black isort rustfmt swiftformat pint")
FORMATTERS_WITH_OPTION = names("gofmt goimports gofumpt prettier eslint clang-format rubocop shfmt")
FORMATTERS_WITH_VERB = names("ruff biome go cargo golangci-lint dotnet dart mix terraform zig")

# They print the files that they are given.
PRINTERS = names("cat head tail less more bat nl tac get-content")
# No argument makes them write a file.
STRICT_READERS = PRINTERS | names(
    """ls dir grep egrep fgrep wc echo printf pwd which type file stat du df diff cmp
    cut tr jq column comm paste od hexdump strings md5sum sha1sum sha256sum shasum test [ [[ true
    false sleep date ps whoami uname printenv basename dirname realpath readlink exit return"""
)
# An option that is seldom used can make these write.
READERS = STRICT_READERS | names("tree rg ag")
# They change folders, permissions, processes or the shell, and leave the contents of files alone.
ARRANGERS = names("mkdir chmod chown kill source .")

# Git's verbs that leave the working tree alone.
GIT_READERS = names(
    "status diff log show blame grep ls-files ls-tree rev-parse rev-list merge-base add fetch"
)

# Their changes in place are deliberate edits, and not a program's output.
EDITORS = CONVERTERS | FINDERS | names("sed gsed awk gawk yq perl ruby sponge")

# For those who look at a line's words without reading it as a script.
TAKERS = REMOVERS | MOVERS  # A folder that they are given goes, with all that it holds.
