# `make delivery` puts actionlint on the PATH.
load ../cli/helpers

@test "the manual's GitHub workflows pass actionlint" {
    /usr/bin/python3 "$ROOT/tests/cli/manual.py" workflows
}
