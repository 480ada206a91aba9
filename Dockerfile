ARG BASE_IMAGE=python:3.13-slim
FROM ${BASE_IMAGE}

# GitHub builds this image for every job and runs it once, so compiling ahead would only add time.
# Z3's wheel holds a program, headers and a second copy of its library, none of which is used.
COPY requirements.lock /opt/specforge/
RUN python3 -m pip install --no-cache-dir --disable-pip-version-check --no-compile --no-deps \
        --require-hashes --only-binary :all: --target /opt/specforge -r /opt/specforge/requirements.lock \
    && rm -rf /opt/specforge/bin /opt/specforge/z3/include /opt/specforge/z3/lib/libz3.so \
    && ln -s "$(command -v python3)" /opt/specforge/python

COPY entrypoint.py /opt/specforge/
COPY specforge_action /opt/specforge/specforge_action

# No shell, which would drop INPUT_MIN-BALANCED-ACCURACY. -I keeps the workspace off the import path.
ENTRYPOINT ["/opt/specforge/python", "-I", "-B", "-X", "utf8", "/opt/specforge/entrypoint.py"]
