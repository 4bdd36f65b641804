load ../cli/helpers

# REQUIREMENT: installs it with no network, beside Debian's NumPy and pytest, and uses it outside the checkout.
installs_and_draws() {
    /usr/bin/python3 -m venv --system-site-packages --without-pip venv
    venv/bin/python -m pip install --quiet --no-index --no-cache-dir "$1"
    venv/bin/glshot render -q toon-torus -r 64 -o theirs.png
    put test_it.py 'import glshot, importlib.metadata, pathlib' 'def test_it(golden):' \
        '    assert "venv" in glshot.__file__ and pathlib.Path(glshot.__file__).with_name("py.typed").exists()' \
        "    assert glshot.__version__ == importlib.metadata.version('glshot') == '$(glshot --version | cut -d' ' -f2)'" \
        '    frame = glshot.Renderer().render(glshot.Scene("toon-torus"), resolution=64)' \
        '    assert glshot.compare(frame, "theirs.png", exact=True)' '    golden(frame)'
    PATH=/usr/bin:/bin venv/bin/python -m pytest -q --glshot-update test_it.py
    same theirs.png golden/test_it/test_it.png
}

@test "the wheel installs, draws, and brings the command and the fixture" {
    make -s -C "$ROOT" wheel BUILD="${GLSHOT%/*}"
    installs_and_draws "$(echo "${GLSHOT%/*}"/glshot-*-py3-none-linux_"$(uname -m)".whl)"
    for binary in venv/lib/*/site-packages/glshot/bin/{glshot,libglshot.so.1}; do
        gives 0 'no symbols' nm "$binary"
    done
    put test_other.py 'import sys' 'def test_other():' '    assert "pytest_glshot" in sys.modules and not {"glshot", "numpy"} & set(sys.modules)'
    venv/bin/python -m pytest -q test_other.py
    put broken/libisal.so.2 broken
    LD_LIBRARY_PATH=$PWD/broken gives 1 'ImportError*libisal*apt install*libisal2' venv/bin/python -c 'import glshot'
}

@test "pip installs from a git URL, or says what is missing" {
    git_identity
    make -s -C "$ROOT" dist BUILD="$PWD"
    mkdir repository build
    tar xf glshot-*.tar.gz -C repository --strip-components=1
    git -C repository init -q
    git -C repository add .
    git -C repository commit -qm all
    # The same sources would give the same objects, so these are made newer than the clone. tests/debian compiles them afresh.
    cp -r "${GLSHOT%/*}"/{src,bake,studio.bin,{draco,cad}_module.so} build/
    find build -type f -exec touch -d "@$(($(date +%s) + 3600))" {} +
    export BUILD=$PWD/build CFLAGS=-O0 MAKEFLAGS=
    installs_and_draws "git+file://$PWD/repository"
    PKG_CONFIG_LIBDIR=/nonexistent gives 1 'cannot find: libpng*make setup' venv/bin/python -m pip wheel --no-index --no-deps ./repository
}
