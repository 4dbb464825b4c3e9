package daemon

import (
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/pprof"
	"time"

	"github.com/prometheus/client_golang/prometheus/promhttp"
	"golang.org/x/sync/errgroup"
)

// serveOperations serves /healthz to anyone, and /metrics and profiles for either token. It has the
// server's certificate but asks for none, since a Kubernetes probe has none to show.
func (e *endpoint) serveOperations(group *errgroup.Group) (stop func() error) {
	guarded := http.NewServeMux()
	guarded.Handle("GET /metrics", promhttp.HandlerFor(e.metrics, promhttp.HandlerOpts{}))
	guarded.HandleFunc("GET /debug/pprof/profile", pprof.Profile)
	guarded.Handle("GET /debug/pprof/heap", pprof.Handler("heap"))
	routes := http.NewServeMux()
	routes.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "ok") })
	routes.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		if !e.security.tokens.MatchesEither(r.Header.Get("Authorization")) {
			w.Header().Set("WWW-Authenticate", "Bearer")
			http.Error(w, "the token is missing or wrong", http.StatusUnauthorized)
			return
		}
		guarded.ServeHTTP(w, r)
	})

	listener := e.operations
	if e.server != nil {
		config := e.server.Clone()
		config.ClientAuth = tls.NoClientCert
		listener = tls.NewListener(listener, config)
	}
	server := &http.Server{
		Handler:     routes,
		ReadTimeout: 10 * time.Second,
		IdleTimeout: 2 * time.Minute,
		ErrorLog:    slog.NewLogLogger(e.Log.Handler(), slog.LevelDebug),
	}
	e.Log.Info("serving metrics", "address", listener.Addr().String())
	group.Go(func() error {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			return err
		}
		return nil
	})
	return server.Close
}
