// Package wire is what clients, coordinators and workers must agree on: how the words of package
// spec become messages, how errors become statuses, how files are cut into chunks, and how a
// connection is made. Each concept is converted here and nowhere else.
//
// EncodeX turns a Go value into a message, and DecodeX turns it back.
package wire

// Enumerations have the same order on both sides, but protobuf keeps 0 for "unspecified", which
// means the default, which in Go is the zero value.

// EncodeEnum returns the message's value for a Go enumeration.
func EncodeEnum[P ~int32, E ~uint8](e E) P { return P(e) + 1 }

// DecodeEnum returns the Go value of a message's enumeration.
func DecodeEnum[E ~uint8, P ~int32](p P) E { return E(max(p, 1) - 1) }

// Each converts every element of a list. The result is never nil, so JSON shows it as a list.
func Each[From, To any](list []From, convert func(From) To) []To {
	out := make([]To, len(list))
	for i, x := range list {
		out[i] = convert(x)
	}
	return out
}
