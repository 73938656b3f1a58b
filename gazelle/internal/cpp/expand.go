package cpp

import "slices"

var (
	zeroToken    = token{tokNumber, "0"}
	oneToken     = token{tokNumber, "1"}
	unknownToken = token{kind: tokUnknown}
)

// alternativeTokens are the words that C++ reads as operators or values.
var alternativeTokens = map[string]token{
	"and": {tokPunctuator, "&&"}, "or": {tokPunctuator, "||"}, "not": {tokPunctuator, "!"},
	"bitand": {tokPunctuator, "&"}, "bitor": {tokPunctuator, "|"}, "xor": {tokPunctuator, "^"},
	"compl": {tokPunctuator, "~"}, "not_eq": {tokPunctuator, "!="},
	"true": oneToken, "false": zeroToken,
}

// condition decides the operand of #if. One that is malformed, or too large,
// may be true.
func (e *evaluator) condition(text string) Truth {
	x := expander{evaluator: e, budget: maxExpansion}
	tokens := x.expand(nil, tokenize(text))
	if x.budget < 0 {
		return Maybe
	}
	return calculate(tokens).truth()
}

// An expander replaces the identifiers of a condition with values.
type expander struct {
	*evaluator
	active []string // macros being expanded, which do not expand again
	budget int
}

// expand appends the tokens of in to out, with a value in place of each identifier.
func (x *expander) expand(out, in []token) []token {
	for len(in) > 0 && x.budget >= 0 {
		t := in[0]
		in = in[1:]
		if t.kind != tokIdentifier {
			out = append(out, t)
			continue
		}
		if alternative, ok := alternativeTokens[t.text]; ok {
			out = append(out, alternative)
			continue
		}
		arguments, rest, called := splitCall(in)
		switch {
		case t.text == "defined" && called && len(arguments) == 1:
			out, in = append(out, x.macro(arguments[0].text).Defined.token()), rest
		case t.text == "defined" && len(in) > 0:
			out, in = append(out, x.macro(in[0].text).Defined.token()), in[1:]
		case isHasInclude(t.text) && len(arguments) == 1 && isHeaderName(arguments[0].text):
			out, in = append(out, x.hasInclude(arguments[0].text).token()), rest
		case called:
			out, in = append(out, unknownToken), rest
		default:
			out = x.expandMacro(out, x.macro(t.text))
		}
	}
	return out
}

func (x *expander) expandMacro(out []token, m Macro) []token {
	switch {
	case m.Defined == No || slices.Contains(x.active, m.Name):
		return append(out, zeroToken)
	case m.Opaque || len(x.active) == MaxNesting || len(m.Body) > maxExpansion:
		return append(out, unknownToken)
	}
	body := tokenize(m.Body)
	x.budget -= len(body) + 1
	start := len(out)
	x.active = append(x.active, m.Name)
	out = x.expand(out, body)
	x.active = x.active[:len(x.active)-1]
	if m.Defined == Yes {
		return out
	}
	// Undefined, the macro would be 0.
	if calculate(out[start:]).truth() == No {
		return append(out[:start], zeroToken)
	}
	return append(out[:start], unknownToken)
}

// splitCall divides tokens that start with a parenthesis into what it encloses
// and what follows.
func splitCall(tokens []token) (arguments, rest []token, ok bool) {
	if len(tokens) == 0 || tokens[0].text != "(" {
		return nil, nil, false
	}
	depth := 0
	for i, t := range tokens {
		switch t.text {
		case "(":
			depth++
		case ")":
			if depth--; depth == 0 {
				return tokens[1:i], tokens[i+1:], true
			}
		}
	}
	return nil, nil, true
}

func (t Truth) token() token {
	return [...]token{No: zeroToken, Maybe: unknownToken, Yes: oneToken}[t]
}
