// Graphsiege finds how few edge or feature changes flip a graph neural network's predictions.
package main

import (
	"os"

	"github.com/graphsiege/graphsiege/internal/cli"
)

func main() { os.Exit(cli.Main()) }
