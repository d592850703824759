// Package isel holds what generated selectors share, beyond the DAG itself.
package isel
