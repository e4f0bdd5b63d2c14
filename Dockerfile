# One image for the head and the workers, so that their versions match.
FROM python:3.14-slim AS build
COPY . /source
RUN pip wheel /source --no-deps --wheel-dir /dist

FROM python:3.14-slim
# KubeRay's probes call wget.
RUN apt-get update && apt-get install --yes --no-install-recommends wget && rm -rf /var/lib/apt/lists/*
COPY --from=build /dist /dist
RUN pip install --no-cache-dir "$(ls /dist/rayqc-*.whl)[cluster]"
RUN useradd --create-home rayqc
USER rayqc
WORKDIR /home/rayqc
CMD ["rayqc", "--help"]
