# shellcheck shell=bash
# For `source python/install.sh PROFILE [FLAGS]`. Builds the wheel with that Cargo profile, installs it
# and the pinned libraries in VIPERPIT_VENV (default: .venv), and puts that environment on the PATH.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
export VIRTUAL_ENV=${VIPERPIT_VENV:-$root/.venv}
[ -x "$VIRTUAL_ENV/bin/python" ] || python3 -m venv "$VIRTUAL_ENV"
export PATH=$VIRTUAL_ENV/bin:$PATH

# PyTorch is gigabytes, which uv installs in seconds and pip in minutes.
[ -x "$VIRTUAL_ENV/bin/uv" ] || python -m pip install --quiet --disable-pip-version-check uv
uv pip install --quiet --requirement "$root/python/requirements-test.txt"

wheels=$VIRTUAL_ENV/wheels
rm -rf "$wheels"
(cd "$root" && maturin build --locked --profile "$@" --auditwheel skip --out "$wheels")
uv pip install --quiet --reinstall --no-deps "$wheels"/*.whl
