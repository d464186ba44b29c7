# shellcheck shell=bash
# Builds GStreamer for Windows from Debian's source packages, into the cache. Source it after
# common.sh and unpack.sh. Only what the tests use is built, with no optimisation, since it is
# never shipped.

host=x86_64-w64-mingw32
# shellcheck disable=SC2154 # from common.sh
sdk=$cache_dir/windows
cross_file=$sdk/cross.ini
source_suite=bookworm
new_suite=trixie
recipes=$PWD/tools/lib/windows

# Runs a STEP in the cache, unless it has succeeded there since it or an earlier step was edited.
once() {
  local log=$sdk/steps/$1.log
  recipe+=$(declare -f "$1")
  [[ $(cat "$sdk/steps/$1" 2>/dev/null) != "$recipe" ]] || return 0
  echo "Running $1. Its log is $log" >&2
  mkdir -p "$sdk/steps"
  rm -f "$sdk/steps/$1"
  (
    cd "$sdk" || exit
    exec 8>&2 &>"$log"
    trap 'tail -n 40 "$log" >&8' EXIT
    "$1"
    trap - EXIT
  )
  echo "$recipe" >"$sdk/steps/$1"
}

# Unpacks each source PACKAGE of a Debian SUITE as src/SUITE/PACKAGE.
unpack_sources() {
  local suite=$1 package apt
  use_suite "$sdk/apt" deb-src "$suite"
  mkdir -p "src/$suite"
  for package in "${@:2}"; do
    rm -rf download "src/$suite/$package"
    mkdir download
    (cd download && "${apt[@]}" source --download-only --only-source "$package")
    dpkg-source --no-copy -x download/*.dsc "src/$suite/$package"
  done
  rm -r download
}

fetch_sources() {
  unpack_sources "$source_suite" libffi pcre2 glib2.0 gstreamer1.0 gst-plugins-{base,bad}1.0
}

write_cross_file() {
  cat >"$cross_file" <<END
[host_machine]
system = 'windows'
cpu_family = 'x86_64'
cpu = 'x86_64'
endian = 'little'

[binaries]
c = '$host-gcc-posix'
cpp = '$host-g++-posix'
ar = '$host-ar'
strip = '$host-strip'
windres = '$host-windres'
pkgconfig = 'pkg-config'
glib-compile-resources = 'glib-compile-resources'
glib-genmarshal = 'glib-genmarshal'
glib-mkenums = 'glib-mkenums'

[properties]
needs_exe_wrapper = true
pkg_config_libdir = [
  '$sdk/lib/pkgconfig',
  '$sdk/build/gstreamer1.0/meson-uninstalled',
  '$sdk/build/gst-plugins-base1.0/meson-uninstalled',
  '$sdk/build/gst-plugins-bad1.0/meson-uninstalled']
END
}

# Builds and installs a PACKAGE that has a configure script.
build_with_autotools() {
  rm -rf "build/$1"
  mkdir -p "build/$1"
  cd "build/$1" || return
  "$sdk/src/$source_suite/$1/configure" --host=$host CC=$host-gcc-posix CFLAGS=-O0 \
    --prefix="$sdk" --disable-dependency-tracking "${@:2}"
  make -j "$(nproc)" install
}

configure_with_meson() {
  rm -rf "build/$1"
  meson setup "build/$1" "src/$source_suite/$1" --cross-file "$cross_file" --prefix "$sdk" \
    --libdir lib --buildtype plain --wrap-mode nodownload -Dauto_features=disabled "${@:2}"
}

# Builds the TARGETs of a PACKAGE, and collects its programs, libraries and plugins. Its headers are
# used where they are, since installing would build all the rest.
build_targets() {
  ninja -C "build/$1" "${@:2}"
  mkdir -p lib/gstreamer-1.0
  find "build/$1" -path '*/meson-private' -prune -o -type f \( \
    \( -name '*-0.dll' -o -name '*.exe' \) -exec cp -t bin {} + -o \
    -name '*.dll' -exec cp -t lib/gstreamer-1.0 {} + \)
}

build_small_libraries() {
  build_with_autotools libffi --disable-docs --disable-multi-os-directory --disable-shared &
  (build_with_autotools pcre2 --disable-static)
  wait $!
  # shellcheck disable=SC2016 # pkg-config's own variable
  sed -i 's|^Libs:|& -L${libdir}|' lib/pkgconfig/libffi.pc
  cp "/usr/$host/lib/pkgconfig/zlib.pc" lib/pkgconfig
  cp "/usr/$host"/lib/{zlib1,libwinpthread-1}.dll \
    "$(dirname "$($host-gcc-posix -print-libgcc-file-name)")"/lib{gcc_s_seh-1,stdc++-6,ssp-0}.dll bin
}

# Wine's OpenCL.dll exports OpenCL 1.2, so nothing newer can be linked by mistake.
build_opencl() {
  cp -r /usr/include/CL include
  {
    printf '%s\n' 'LIBRARY OpenCL.dll' EXPORTS
    $host-objdump -p "$(dpkg -L libwine | grep -m 1 'windows/opencl.dll$')" | grep -oP '\] \Kcl\w+'
  } >lib/OpenCL.def
  $host-dlltool -d lib/OpenCL.def -l lib/libOpenCL.dll.a
  printf '%s\n' 'Name: OpenCL' 'Description: The loader' 'Version: 1.2' "Cflags: -I$sdk/include" \
    "Libs: -L$sdk/lib -lOpenCL" >lib/pkgconfig/OpenCL.pc
}

build_glib() {
  local intl=src/$source_suite/glib2.0/subprojects/proxy-libintl
  mkdir -p "$intl"
  cp "$recipes/libintl.h" "$intl"
  printf '%s\n' "project('proxy-libintl')" "install_headers('libintl.h')" \
    "intl_dep = declare_dependency(include_directories: '.')" >"$intl/meson.build"
  configure_with_meson glib2.0 -Dtests=false
  meson install -C build/glib2.0
}

build_core() {
  configure_with_meson gstreamer1.0 -Dtools=enabled -Dcheck=enabled -Dcoretracers=enabled
  build_targets gstreamer1.0 tools/gst-{launch,inspect}-1.0.exe \
    plugins/elements/libgstcoreelements.dll libs/gst/check/libgstcheck-1.0-0.dll \
    libs/gst/controller/libgstcontroller-1.0-0.dll
}

build_base() {
  configure_with_meson gst-plugins-base1.0 \
    -D{app,compositor,playback,rawparse,typefind,videoconvertscale,videotestsrc}=enabled
  build_targets gst-plugins-base1.0 gst/app/libgstapp.dll gst/videotestsrc/libgstvideotestsrc.dll \
    gst-libs/gst/allocators/libgstallocators-1.0-0.dll
}

build_bad() {
  configure_with_meson gst-plugins-bad1.0 -D{d3d11,debugutils,geometrictransform,interlace}=enabled
  build_targets gst-plugins-bad1.0 sys/d3d11/libgstd3d11.dll
}

# No binary package has the Direct3D 11 headers of a newer GStreamer.
fetch_new_headers() {
  local library=src/$new_suite/gst-plugins-bad1.0/gst-libs/gst/d3d11
  unpack_sources "$new_suite" gst-plugins-bad1.0
  rm -rf new-headers
  mkdir -p new-headers/gst/d3d11
  cp "$library"/*.h new-headers/gst/d3d11
  sed 's/^#mesondefine \(.*\)/#define \1 0/' "$library/gstd3d11config.h.meson" \
    >new-headers/gst/d3d11/gstd3d11config.h
  rm -r "src/$new_suite"
}

build_stock_elements() {
  unpack_sources "$source_suite" gst-plugins-good1.0 libpng1.6
  (build_with_autotools libpng1.6 --disable-static)
  configure_with_meson gst-plugins-good1.0 \
    -D{alpha,debugutils,deinterlace,imagefreeze,multifile,png,videocrop,videofilter}=enabled
  build_targets gstreamer1.0 libs/gst/net/libgstnet-1.0-0.dll
  build_targets gst-plugins-base1.0 gst/compositor/libgstcompositor.dll \
    gst/playback/libgstplayback.dll gst/rawparse/libgstrawparse.dll \
    gst/typefind/libgsttypefindfunctions.dll gst/videoconvertscale/libgstvideoconvertscale.dll
  build_targets gst-plugins-good1.0 gst/alpha/libgstalpha.dll gst/debugutils/libgstdebug.dll \
    gst/deinterlace/libgstdeinterlace.dll gst/imagefreeze/libgstimagefreeze.dll \
    gst/multifile/libgstmultifile.dll ext/libpng/libgstpng.dll gst/videocrop/libgstvideocrop.dll \
    gst/videofilter/libgstvideofilter.dll
  build_targets gst-plugins-bad1.0 gst/debugutils/libgstdebugutilsbad.dll \
    gst/geometrictransform/libgstgeometrictransform.dll gst/interlace/libgstinterlace.dll
}

# All that the project and its Direct3D 11 tests need. The element suites also need
# build_stock_elements.
build_gstreamer() {
  recipe=$source_suite$new_suite$(declare -f build_with_autotools configure_with_meson build_targets)
  once fetch_sources
  once write_cross_file
  once build_small_libraries
  once build_opencl
  once build_glib
  once build_core
  once build_base
  once build_bad
  once fetch_new_headers
}
