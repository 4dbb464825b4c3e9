package deploy_test

import "syscall"

// ownProcessGroup also keeps a test that panics or times out from leaving servers behind.
func ownProcessGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGTERM}
}
