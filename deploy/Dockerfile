# Build from the top of the repository: docker build -f deploy/Dockerfile .
ARG GO_IMAGE=golang:1.26

FROM ${GO_IMAGE} AS source
ENV CGO_ENABLED=0
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN mkdir -p /empty/data

FROM source AS build-etcd
RUN go build -o /out/etcd -ldflags "-s -w" go.etcd.io/etcd/server/v3

FROM source AS build-graphsiege
# Coordinators give tasks only to workers of their own version, so tell different builds apart.
ARG VERSION=dev
RUN go build -o /out/graphsiege -ldflags "-s -w -X github.com/graphsiege/graphsiege/internal/version.release=${VERSION}" ./cmd/graphsiege

FROM scratch AS runtime
# A new volume at /data takes its owner from this folder.
COPY --from=source --chown=65532:65532 /empty/ /
USER 65532:65532

FROM runtime AS etcd
COPY --from=build-etcd /out/etcd /etcd
ENTRYPOINT ["/etcd"]

FROM runtime AS graphsiege
# The public authorities, for a store on S3.
COPY --from=source /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build-graphsiege /out/graphsiege /graphsiege
ENTRYPOINT ["/graphsiege"]
