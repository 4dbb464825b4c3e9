package faults

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/metadata"
	reflectionpb "google.golang.org/grpc/reflection/grpc_reflection_v1"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/known/emptypb"

	_ "google.golang.org/grpc/health/grpc_health_v1"              // registers its descriptor
	_ "google.golang.org/grpc/reflection/grpc_reflection_v1alpha" // likewise

	"github.com/graphsiege/graphsiege/internal/clustertest"
)

const (
	healthService   = "grpc.health.v1.Health"
	jobService      = "graphsiege.v1.JobService"
	artifactService = "graphsiege.v1.ArtifactService"
	replicaService  = "graphsiege.v1.ReplicaService"
	workerService   = "graphsiege.v1.WorkerService"
)

var reflectionServices = []string{"grpc.reflection.v1.ServerReflection", "grpc.reflection.v1alpha.ServerReflection"}

// A grant lists the services, beyond health and reflection, that each valid token opens.
type grant map[string][]string

func TestNothingButHealthAnswersWithoutTheToken(t *testing.T) {
	t.Parallel()
	c := clustertest.Start(t, clustertest.Options{Workers: 1})
	metrics := clustertest.ReserveAddress(t)
	s, standalone := serve(t, "--metrics-listen", metrics)
	standalone.MetricsAddress = metrics

	tokens := []string{"", rand.Text(), c.ClientToken[1:], c.ClientToken, c.WorkerToken, s.user.Token()}
	for p, granted := range map[*clustertest.Process]grant{
		c.Coordinators[0]: {c.ClientToken: {jobService, artifactService}, c.WorkerToken: {replicaService}},
		c.Workers[0]:      {c.WorkerToken: {workerService}},
		standalone:        {s.user.Token(): {jobService, artifactService}},
	} {
		t.Run(p.Name, func(t *testing.T) {
			checkRPCs(t, p.Address, granted, tokens)
			checkPages(t, p.MetricsAddress, granted, tokens)
		})
	}
}

func checkRPCs(t *testing.T, address string, granted grant, tokens []string) {
	t.Helper()
	conn := dialPlain(t, address)
	var services []string
	for token, opened := range granted {
		services = listServices(t, conn, token)
		for _, service := range slices.Concat(opened, reflectionServices, []string{healthService}) {
			if !slices.Contains(services, service) {
				t.Fatalf("%s is not among %v", service, services)
			}
		}
	}
	for _, service := range services {
		descriptor, err := protoregistry.GlobalFiles.FindDescriptorByName(protoreflect.FullName(service))
		check(t, err)
		methods := descriptor.(protoreflect.ServiceDescriptor).Methods()
		for i := range methods.Len() {
			method := fmt.Sprintf("/%s/%s", service, methods.Get(i).Name())
			for n, token := range tokens {
				opened, valid := granted[token]
				want := service == healthService || slices.Contains(opened, service) || valid && slices.Contains(reflectionServices, service)
				if code := callWithEmptyRequest(t, conn, method, token); (code != codes.Unauthenticated) != want {
					t.Errorf("%s with token %d: %v; want admission to be %t", method, n, code, want)
				}
			}
		}
	}
}

func checkPages(t *testing.T, address string, granted grant, tokens []string) {
	t.Helper()
	for n, token := range tokens {
		for path, want := range map[string]int{"/healthz": http.StatusOK, "/metrics": http.StatusOK, "/": http.StatusNotFound, "/debug/pprof/": http.StatusNotFound, "/debug/vars": http.StatusNotFound} {
			if _, valid := granted[token]; !valid && path != "/healthz" {
				want = http.StatusUnauthorized
			}
			if code, page := clustertest.Get(t, "http://"+address+path, token); code != want || strings.Contains(page, "graphsiege_") != (path == "/metrics" && want == http.StatusOK) {
				t.Errorf("%s with token %d: status %d with %d bytes, want %d", path, n, code, len(page), want)
			}
		}
	}
}

func dialPlain(t *testing.T, address string) *grpc.ClientConn {
	t.Helper()
	conn, err := grpc.NewClient("passthrough:///"+address, grpc.WithTransportCredentials(insecure.NewCredentials()))
	check(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

func withToken(t *testing.T, token string) context.Context {
	t.Helper()
	if token == "" {
		return patiently(t)
	}
	return metadata.AppendToOutgoingContext(patiently(t), "authorization", "Bearer "+token)
}

func listServices(t *testing.T, conn *grpc.ClientConn, token string) (names []string) {
	t.Helper()
	stream, err := reflectionpb.NewServerReflectionClient(conn).ServerReflectionInfo(withToken(t, token))
	check(t, err)
	check(t, stream.Send(&reflectionpb.ServerReflectionRequest{MessageRequest: &reflectionpb.ServerReflectionRequest_ListServices{}}))
	response, err := stream.Recv()
	check(t, err)
	for _, service := range response.GetListServicesResponse().GetService() {
		names = append(names, service.GetName())
	}
	return names
}

// callWithEmptyRequest suits every kind of method, since on the wire all are streams.
func callWithEmptyRequest(t *testing.T, conn *grpc.ClientConn, method, token string) codes.Code {
	t.Helper()
	stream, err := conn.NewStream(withToken(t, token), &grpc.StreamDesc{ClientStreams: true, ServerStreams: true}, method)
	check(t, err)
	_, _ = stream.SendMsg(new(emptypb.Empty)), stream.CloseSend() // the answer explains a failure
	return status.Code(stream.RecvMsg(new(emptypb.Empty)))
}
