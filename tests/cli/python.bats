# The Python package. Its tests are in tests/python/.
load helpers

@test "the Python package's own tests pass" {
    ! is_sanitised || skip 'there are no libraries'
    use_python_package
    unset MESA_SHADER_DUMP_PATH # some of their processes end while they draw
    pytest -q -p no:cacheprovider --basetemp "$PWD/temporary" "$ROOT/tests/python"
}
