package api_test

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"google.golang.org/grpc/codes"

	"github.com/graphsiege/graphsiege/engine/spec"
	"github.com/graphsiege/graphsiege/internal/clustertest"
	"github.com/graphsiege/graphsiege/internal/sharedtest"
	"github.com/graphsiege/graphsiege/internal/wire"
	pb "github.com/graphsiege/graphsiege/proto/graphsiege/v1"
)

func exitCode(code codes.Code) int { return 64 + int(code) }

// serveForGrpcurl returns the manual, and a shell whose user has started a server.
func serveForGrpcurl(t *testing.T) (*manual, shell) {
	t.Helper()
	sharedtest.Program(t, "grpcurl")
	if testing.Short() {
		t.Skip("starts servers")
	}
	m, user := readManual(t, "grpcurl.md"), clustertest.NewUser(t)
	return m, newShell(t, m, user, clustertest.Serve(t, user).Address)
}

// attack runs a call of Attack, and returns the job's id and its results.
func attack(t *testing.T, s shell, script string) (id string, results []spec.Result) {
	t.Helper()
	events := responses[pb.AttackResponse](t, s, script)
	for _, event := range events {
		if result := event.GetResult(); result != nil {
			results = append(results, wire.DecodeResult(result))
		}
	}
	return events[0].GetJob().GetId(), results
}

func TestGrpcurlManual(t *testing.T) {
	m, s := serveForGrpcurl(t)

	health := m.section(t, "Health", 2)
	checkEqual(t, "health", s.run(t, health[0]), health[1])

	checkContains(t, s.run(t, m.section(t, "Reflection", 1)[0]),
		"graphsiege.v1.ArtifactService\n", "graphsiege.v1.JobService.Attack\n", "InlineGraph inline_graph = 2")

	id, results := attack(t, s, m.section(t, "Attack an inline graph", 1)[0])
	checkEqual(t, "the inline graph's results", results, cliResults(t, s.user, 6, "jobs", "results", id))

	uploaded := m.section(t, "Attack an uploaded graph", 2)
	s.run(t, uploaded[0])
	_, results = attack(t, s, uploaded[1])
	checkEqual(t, "the uploaded graph's results", results, cliResults(t, s.user, 40, "attack", "papers.npz"))

	testAuditing(t, s, m.section(t, "Audit a model", 2))
	testSubmitting(t, s, m.section(t, "Submit, and come back later", 3))
	testCancelling(t, m, uploaded[0])

	failing := m.section(t, "Errors", 2)
	checkEqual(t, "the error", s.try(t, failing[0]), clustertest.Outcome{Stderr: failing[1], Code: exitCode(codes.NotFound)})

	testTLS(t, m)
	m.checkAllRead(t)
}

func testAuditing(t *testing.T, s shell, blocks []string) {
	t.Helper()
	s.run(t, blocks[0])
	events := responses[pb.AttackResponse](t, s, blocks[1])
	var got bytes.Buffer
	for _, verdict := range wire.DecodeJob(events[len(events)-1].GetJob()).Verdicts {
		check(t, json.NewEncoder(&got).Encode(verdict))
	}
	want := s.user.Run(strings.Fields("audit papers.npz --model gcn.safetensors --targets random:4 --methods nettack,fga --splits 1 --retrains 2 --json")...)
	checkEqual(t, "the verdicts", got.String(), want)
}

func testSubmitting(t *testing.T, s shell, blocks []string) {
	t.Helper()
	submit, stream, get := blocks[0], blocks[1], blocks[2]
	checkEqual(t, "id", responses[pb.SubmitJobResponse](t, s, submit)[0].GetJob().GetId(), "monday")

	var results []spec.Result
	for _, batch := range responses[pb.StreamResultsResponse](t, s, stream) {
		results = append(results, wire.Each(batch.GetResults(), wire.DecodeResult)...)
	}
	want := cliResults(t, s.user, 3, "attack", "papers", "--targets", "3,14,15", "--budget", "5", "--perturb", "both")
	checkEqual(t, "the results after the first", results, want[1:])
	checkEqual(t, "state", responses[pb.GetJobResponse](t, s, get)[0].GetJob().GetState(), pb.JobState_JOB_STATE_SUCCEEDED)
}

// testCancelling uses a cluster without workers, where the job cannot end before it is cancelled.
func testCancelling(t *testing.T, m *manual, upload string) {
	t.Helper()
	idle := clustertest.Start(t, clustertest.Options{})
	s, blocks := newShell(t, m, idle.User, idle.Addresses()), m.section(t, "Cancel", 2)
	s.run(t, upload+blocks[0])
	checkEqual(t, "state", responses[pb.CancelJobResponse](t, s, blocks[1])[0].GetJob().GetState(), pb.JobState_JOB_STATE_CANCELED)
}

func testTLS(t *testing.T, m *manual) {
	t.Helper()
	files := clustertest.NewIdentity(t)
	user := clustertest.NewUser(t, "GRAPHSIEGE_TLS_CA="+files.CA, "GRAPHSIEGE_TLS_CERT="+files.Cert, "GRAPHSIEGE_TLS_KEY="+files.Key)
	s := newShell(t, m, user, clustertest.Serve(t, user, "--mutual-tls", "--workers", "3").Address)
	status := responses[pb.GetStatusResponse](t, s, m.section(t, "TLS", 1)[0])[0]
	checkEqual(t, "workers", len(status.GetWorkers()), 3)
}

func TestGrpcurlIsToldWhatIsWrong(t *testing.T) {
	_, s := serveForGrpcurl(t)
	const pair = `"inline_graph": {"nodes": [{"id": "a", "label": "x"}, {"id": "b", "label": "y"}], "edges": [{"from": "a", "to": "b"}]}`
	for name, c := range map[string]struct {
		method, request string
		code            codes.Code
		says            string
	}{
		"no spec":           {"Attack", `{}`, codes.InvalidArgument, "spec: value is required"},
		"no graph":          {"Attack", `{"spec": {}}`, codes.InvalidArgument, "one of graph, inline_graph"},
		"no budget":         {"Attack", `{"spec": {` + pair + `, "budget": {"flips": 0}}}`, codes.InvalidArgument, "spec.budget.flips"},
		"clashing options":  {"Attack", `{"spec": {` + pair + `, "influencers": 1, "attackers": ["a"]}}`, codes.InvalidArgument, "not both"},
		"unknown target":    {"Attack", `{"spec": {` + pair + `, "targets": {"ids": ["zoe"]}}}`, codes.InvalidArgument, `"zoe"`},
		"edge to no node":   {"Attack", `{"spec": {"inline_graph": {"nodes": [{"id": "a"}], "edges": [{"from": "a", "to": "b"}]}}}`, codes.InvalidArgument, `edge 1 names node "b"`},
		"unknown surrogate": {"Attack", `{"spec": {` + pair + `, "surrogate": "mine"}}`, codes.NotFound, `"mine"`},
		"unknown job":       {"StreamResults", `{"id": "never"}`, codes.NotFound, "never"},
	} {
		t.Run(name, func(t *testing.T) {
			outcome := s.try(t, "job "+c.method+" '"+c.request+"'")
			checkEqual(t, "exit code", outcome.Code, exitCode(c.code))
			checkContains(t, outcome.Stderr, c.says)
		})
	}
	t.Run("wrong token", func(t *testing.T) {
		checkContains(t, s.try(t, "GRAPHSIEGE_TOKEN=wrong job GetStatus {}").Stderr, "Unauthenticated", "authorization: Bearer TOKEN")
	})
}
