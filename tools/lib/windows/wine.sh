# shellcheck shell=bash disable=SC2154 # the folders are gstreamer.sh's
# Starts Wine on a display of its own, until the script ends. Source it after gstreamer.sh.

stop_wine() {
  wineserver --kill || true
  wineserver --wait
  kill "$display_process" 2>/dev/null || true
}

start_wine() {
  local number opencl
  # Debian 12's PoCL has no two-channel images, which every GPU has.
  if command -v micromamba >/dev/null; then
    opencl=$(conda_prefix pocl-7 pocl-cpu=7)
    export OCL_ICD_VENDORS=$opencl/etc/OpenCL/vendors
  fi
  export POCL_SIGFPE_HANDLER=0
  export WINEPREFIX=$sdk/wine WINEDEBUG=${WINEDEBUG:--all}
  # A stand-in is loaded where it lies beside the program. Mono and Gecko are not asked for.
  export WINEDLLOVERRIDES='opencl,d3d11=n,b;mscoree,mshtml,winemenubuilder.exe='
  # Without LANG, the test programs abort as they start, and wait at a message box.
  export LC_ALL=C.UTF-8 LANG=C.UTF-8
  export WINEPATH="Z:$sdk/bin" GST_REGISTRY_FORK=no
  export WINDOWS_SDK=$sdk WINE_HOST_PATH=$PATH
  cc -shared -fPIC -Wall -Werror -o "$sdk/preload.so" "$recipes/preload.c"

  exec 7< <(exec Xvfb -displayfd 1 -nolisten tcp -noreset 2>"$sdk/display.log" 9>&-)
  display_process=$!
  trap stop_wine EXIT
  read -r -u 7 number
  export DISPLAY=:$number
  unset WAYLAND_DISPLAY

  mkdir -p "$WINEPREFIX"
  # One that an interrupted run has left would have another display.
  wineserver --kill || true
  wineserver --wait
  {
    wineserver --persistent
    wine wineboot --init
    # GStreamer uses planar textures from Windows 8 on.
    wine winecfg -v win10
    # This keeps Wine's desktop running. Otherwise the first test starts it, and seems to last as
    # long as the desktop holds that test's output open.
    wine notepad &
  } &>"$sdk/wine.log" 9>&-
}
