# shellcheck shell=bash disable=SC2154
# IBM's Python wrapper, built from its unchanged source on our headers and library.
need cc gcc
need python3-config python3-dev
library
export MQ_ADMIN_PASSWORD=sesame
serve --in-memory

# Debian names the package, python3-venv, if this fails.
python3 -m venv "$work/venv"
MQ_FILE_PATH=$prefix "$work/venv/bin/pip" install --quiet --disable-pip-version-check \
    --no-cache-dir --no-binary ibmmq --requirement tests/bindings/python/requirements.txt
"$work/venv/bin/ruff" check --quiet --no-cache --line-length 100 tests/bindings/python
"$work/venv/bin/ruff" format --quiet --no-cache --line-length 100 --diff tests/bindings/python
"$work/venv/bin/python" tests/bindings/python/scenario.py
