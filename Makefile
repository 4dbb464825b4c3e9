# Building and testing need only Go and make. Linting and generating also need buf and golangci-lint.

.PHONY: build demo test race bench paper lint generate check-generated

build:
	CGO_ENABLED=0 go build -o bin/graphsiege ./cmd/graphsiege

demo: build
	bin/graphsiege demo

# Many tests run the built program, which Go's test cache cannot see.
test:
	go test -count=1 -timeout 20m ./...

race:
	go test -count=1 -timeout 40m -race -short ./...

bench:
	go test -run '^$$' -bench '$(or $(BENCH),.)' -benchtime 3x -timeout 1h ./test/bench

# Table 3 of the Nettack paper. GRAPHS is a folder with cora_ml.npz, citeseer.npz and polblogs.npz.
GRAPHS ?= ../shared/data/graphs
PAPER = --largest-component --methods nettack,fga,rnd,nettack-in --splits 5 --retrains 10
paper: build
	bin/graphsiege audit $(GRAPHS)/cora_ml.npz $(PAPER) --binarize --perturb both
	bin/graphsiege audit $(GRAPHS)/citeseer.npz $(PAPER) --perturb both
	bin/graphsiege audit $(GRAPHS)/polblogs.npz $(PAPER)

lint:
	go vet ./...
	GOARCH=arm64 go vet ./engine/...
	golangci-lint run
	buf lint
	buf format --diff --exit-code proto
	go mod tidy -diff

generate:
	buf generate
	go generate ./...

check-generated: generate
	git diff --exit-code -- '*.pb.go' '*_amd64.go' '*.s'
	test -z "$$(git ls-files --others --exclude-standard -- '*.pb.go' '*.s')"
