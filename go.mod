module github.com/tdgo/tdgo

go 1.24.0

require (
	github.com/dave/jennifer v1.7.1
	github.com/google/go-cmp v0.7.0
	github.com/rogpeppe/go-internal v1.14.1
	github.com/yuin/goldmark v1.8.8
	golang.org/x/mod v0.33.0
	golang.org/x/sync v0.19.0
	golang.org/x/term v0.40.0
	golang.org/x/text v0.34.0
	golang.org/x/tools v0.42.0
	pgregory.net/rapid v1.3.0
)

require golang.org/x/sys v0.41.0 // indirect
