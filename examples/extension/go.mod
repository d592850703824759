module example.com/extension

go 1.24.0

require github.com/tdgo/tdgo v0.0.0

replace github.com/tdgo/tdgo => ../..
