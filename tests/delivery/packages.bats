load ../cli/helpers

setup_file() {
    export PACKAGE=$BATS_FILE_TMPDIR/unpacked
    build=$(dirname "$GLSHOT")
    DEBFULLNAME="Ann O'Nym" DEBEMAIL=ann@example.org make -s -C "$ROOT" deb BUILD="$build"
    dpkg-deb --raw-extract "$build/glshot_$(glshot --version | cut -d' ' -f2)_$(dpkg --print-architecture).deb" "$PACKAGE"
}

does_its_job() {
    mkdir job
    cd job || return
    put a.obj 'v 0 0 0' 'v 1 0 0' 'v 0 1 0' 'f 1 2 3'
    "$1" init globe
    "$1" test scenes a.obj --update
    gives 0 '4 passed, 0 failed' "$1" test scenes a.obj
    glshot compare "$ROOT/golden/globe" golden/globe
}

@test "the Debian package works, and depends on what is opened at run time" {
    gives 0 'Depends: *libpng*libegl-mesa0*libgl1-mesa-dri*libassimp* (>= *libassimp* (<< *Recommends: *libocct-data-exchange-7.' cat "$PACKAGE/DEBIAN/control"
    does_its_job "$PACKAGE/usr/bin/glshot"
}

@test "the Debian package has the library, for pkg-config to find" {
    put a.c '#include <glshot.h>' '#include <stdio.h>' 'int main(void) { return puts(glshot_version()) < 0; }'
    libraries=$(echo "$PACKAGE"/usr/lib/*)
    read -ra flags < <(PKG_CONFIG_PATH='' PKG_CONFIG_LIBDIR=$libraries/pkgconfig PKG_CONFIG_SYSROOT_DIR=$PACKAGE pkg-config --cflags --libs glshot)
    cc a.c "${flags[@]}"
    [ "glshot $(LD_LIBRARY_PATH=$libraries ./a.out)" = "$(glshot --version)" ]
}

@test "the installed manual has its first page and its pictures" {
    /usr/bin/python3 "$ROOT/tests/cli/manual.py" links "$PACKAGE"/usr/share/doc/glshot/{README,[0-9a-z]*}.md
}

@test "the package's maintainer is its builder" {
    grep -x "Maintainer: Ann O'Nym <ann@example.org>" "$PACKAGE/DEBIAN/control"
    maintainer_with() {
        rm -rf deb
        install -D "$PACKAGE/usr/bin/glshot" deb/root/usr/bin/glshot
        install -D /dev/null deb/root/usr/share/man/man1/glshot.1
        env -i PATH="$PATH" "$@" "$ROOT/packaging/deb" . 1 git 'assimp=libassimp.so.*' >/dev/null
        dpkg-deb --field glshot_1_*.deb Maintainer
    }
    [ "$(maintainer_with DEBEMAIL='Bo B <bo@example.org>' NAME=Other)" = 'Bo B <bo@example.org>' ]
    [[ $(maintainer_with) == ?*" <$(id -un)@"?*">" ]]
}

@test "the source archive builds, installs and uninstalls" {
    make -s -C "$ROOT" dist BUILD="$PWD"
    tar xf glshot-*.tar.gz
    # The same sources would give the same objects, so they are not compiled again.
    diff -r "$ROOT/src" glshot-*/src
    build=$(dirname "$GLSHOT")
    mkdir "$(echo glshot-*/)build"
    cp -a "$build"/{src,{draco,cad}_module.so} glshot-*/build/
    make -s -C glshot-*/ -j "$(nproc)" install CFLAGS=-O0 DESTDIR="$PWD/stage" PREFIX=/opt/x >/dev/null
    (does_its_job "$PWD/stage/opt/x/bin/glshot")
    make -s -C glshot-*/ uninstall DESTDIR="$PWD/stage" PREFIX=/opt/x
    [ -z "$(find stage -type f)" ]
}

@test "a plain make names the library that is missing" {
    PKG_CONFIG_LIBDIR=/nonexistent gives 2 'cannot find: libpng*make setup' make -C "$ROOT"
}

@test "the man page is clean, and has the options" {
    zcat "$PACKAGE/usr/share/man/man1/glshot.1.gz" | groff -man -ww -Tascii -P-cbou >page 2>warnings
    [ ! -s warnings ]
    gives 0 'glshot turntable SCENE*--sweep DEG*EXIT STATUS' cat page
}

@test "bash, zsh and fish complete commands, options and values" {
    share=$PACKAGE/usr/share
    for case in 'turn:turntable' 'turntable --swe:--sweep' 'render --shading wi:wireframe' 'render mirr:mirror-ball'; do
        line="glshot ${case%:*}"
        # shellcheck disable=SC2016 # the inner shells expand these
        {
            gives 0 "${case#*:}" bash -c '. "$1"; COMP_WORDS=($2); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
                _glshot glshot "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}"' - "$share"/bash-completion/*/glshot "$line"
            HOME=$PWD gives 0 "${case#*:}" fish -c 'source $argv[1]; complete -C $argv[2]' "$share"/fish/*/glshot.fish "$line"
            gives 0 "${case#*:}" timeout 60 zsh -fc 'zmodload zsh/zpty; zpty shell zsh -fi
                zpty -w shell "fpath=($1 \$fpath); autoload compinit; compinit -uD; glshot() { print \$@ FINI\SHED }"
                zpty -w shell "$2"$'"'\t'"'; zpty -r shell said "*FINISHED*"; print -r $said' - "$share/zsh/vendor-completions" "$line"
        }
    done
}
