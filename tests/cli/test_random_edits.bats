load helpers

@test "for random small edits to the built-in scenes, a test is green only if no pixel moved by more than a level" {
    /usr/bin/python3 "$ROOT/tests/cli/test_random_edits.py" 1
}
