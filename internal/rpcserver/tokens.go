package rpcserver

import (
	"context"
	"crypto/subtle"
	"strings"

	"google.golang.org/grpc/codes"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/status"
	"google.golang.org/grpc/tap"

	pb "github.com/graphsiege/graphsiege/proto/graphsiege/v1"
)

// Tokens are the bearer tokens of a cluster. An empty one admits nobody.
type Tokens struct {
	// Client admits users to jobs and artifacts.
	Client string
	// Worker admits coordinators to workers, and workers to the store.
	Worker string
}

// MatchesEither reports whether an Authorization header carries one of the tokens.
func (t Tokens) MatchesEither(header string) bool {
	return matches(header, t.Client) || matches(header, t.Worker)
}

func matches(header, token string) bool {
	scheme, given, _ := strings.Cut(header, " ")
	return token != "" && strings.EqualFold(scheme, "Bearer") &&
		subtle.ConstantTimeCompare([]byte(strings.TrimSpace(given)), []byte(token)) == 1
}

func (t Tokens) admit(ctx context.Context, call *tap.Info) (context.Context, error) {
	var header string
	if headers := call.Header.Get("authorization"); len(headers) > 0 {
		header = headers[0]
	}
	var admitted bool
	switch service, _, _ := strings.Cut(strings.TrimPrefix(call.FullMethodName, "/"), "/"); service {
	case healthpb.Health_ServiceDesc.ServiceName:
		admitted = true
	case pb.JobService_ServiceDesc.ServiceName, pb.ArtifactService_ServiceDesc.ServiceName:
		admitted = matches(header, t.Client)
	case pb.WorkerService_ServiceDesc.ServiceName, pb.ReplicaService_ServiceDesc.ServiceName:
		admitted = matches(header, t.Worker)
	default: // reflection
		admitted = t.MatchesEither(header)
	}
	if !admitted {
		return nil, status.Error(codes.Unauthenticated, "the token is missing or wrong (GRAPHSIEGE_TOKEN, or the header 'authorization: Bearer TOKEN')")
	}
	return ctx, nil
}
