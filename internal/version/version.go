// Package version names this build. A coordinator gives tasks only to workers of its own version,
// since only they are sure to compute the same bytes.
package version

import (
	"runtime/debug"
	"sync"
)

// release is the version of a build that carries no module version. A linker flag may set it.
var release = "v0.1.0-dev"

// String returns the module's version or, in a build from a checkout, the commit's pseudo-version.
var String = sync.OnceValue(func() string {
	const module = "github.com/graphsiege/graphsiege"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Path == module && info.Main.Version != "(devel)" && info.Main.Version != "" {
		return info.Main.Version
	}
	return release
})
