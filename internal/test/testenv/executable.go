package testenv

import (
	"os"
	"syscall"
)

// WriteExecutable writes a program that can be run at once. A process that another test started
// meanwhile would inherit the open file, and running it would then fail with "text file busy".
func WriteExecutable(path string, contents []byte) error {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return os.WriteFile(path, contents, 0o700)
}
