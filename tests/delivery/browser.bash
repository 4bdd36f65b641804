# For the tests of the report's page.

# browse chromium|firefox URL SCRIPT STEP[#ADDRESS]...; browser.py says more.
browse() {
    /usr/bin/python3 "$BATS_TEST_DIRNAME/browser.py" "$1" "$2" "$BATS_TEST_DIRNAME/$3" "${@:4}" 3>&-
}

# Serves a folder until the test ends, and sets $site to its address.
serve() {
    /usr/bin/python3 -u -m http.server --bind 127.0.0.1 --directory "$1" 0 >"$BATS_TEST_TMPDIR/server.log" 2>&1 3>&- &
    server=$!
    eventually grep -q port "$BATS_TEST_TMPDIR/server.log"
    # shellcheck disable=SC2034
    site=http://127.0.0.1:$(grep -m1 -oP 'port \K\d+' "$BATS_TEST_TMPDIR/server.log")
}

teardown() {
    [ -z "${server:-}" ] || kill "$server"
}
