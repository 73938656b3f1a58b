package cpp

import (
	"go/constant"
	gotoken "go/token"
	"math"
	"strconv"
	"strings"
)

// A value is an integer of the preprocessor. The zero value is unknown.
type value struct {
	n               int64
	known, unsigned bool
}

func (v value) truth() Truth {
	switch {
	case !v.known:
		return Maybe
	case v.n != 0:
		return Yes
	}
	return No
}

func (t Truth) value() value {
	return [...]value{No: {known: true}, Maybe: {}, Yes: {n: 1, known: true}}[t]
}

func boolean(b bool) value {
	if b {
		return Yes.value()
	}
	return No.value()
}

// calculate evaluates an expression whose macros have been expanded.
func calculate(tokens []token) value {
	c := calculator{tokens: tokens}
	v := c.conditional()
	if c.malformed || len(c.tokens) > 0 {
		return value{}
	}
	return v
}

// A calculator parses and evaluates an expression by recursive descent.
type calculator struct {
	tokens    []token
	depth     int
	malformed bool
}

// operators holds each binary operator's precedence, and its name in package go/constant.
var operators = map[string]struct {
	precedence int
	op         gotoken.Token
}{
	"||": {1, gotoken.LOR},
	"&&": {2, gotoken.LAND},
	"|":  {3, gotoken.OR},
	"^":  {4, gotoken.XOR},
	"&":  {5, gotoken.AND},
	"==": {6, gotoken.EQL}, "!=": {6, gotoken.NEQ},
	"<": {7, gotoken.LSS}, "<=": {7, gotoken.LEQ}, ">": {7, gotoken.GTR}, ">=": {7, gotoken.GEQ},
	"<<": {8, gotoken.SHL}, ">>": {8, gotoken.SHR},
	"+": {9, gotoken.ADD}, "-": {9, gotoken.SUB},
	"*": {10, gotoken.MUL}, "/": {10, gotoken.QUO_ASSIGN}, "%": {10, gotoken.REM},
}

func (c *calculator) fail() value {
	c.malformed, c.tokens = true, nil
	return value{}
}

func (c *calculator) accept(text string) bool {
	if len(c.tokens) == 0 || c.tokens[0].text != text {
		return false
	}
	c.tokens = c.tokens[1:]
	return true
}

// nested calls parse one level deeper.
func (c *calculator) nested(parse func(*calculator) value) value {
	if c.depth == MaxNesting {
		return c.fail()
	}
	c.depth++
	v := parse(c)
	c.depth--
	return v
}

func (c *calculator) conditional() value {
	condition := c.binary(1)
	if !c.accept("?") {
		return condition
	}
	a := c.nested((*calculator).conditional)
	if !c.accept(":") {
		return c.fail()
	}
	b := c.nested((*calculator).conditional)
	a.unsigned = a.unsigned || b.unsigned
	b.unsigned = a.unsigned
	switch {
	case condition.truth() == Yes || a == b:
		return a
	case condition.truth() == No:
		return b
	}
	return value{}
}

func (c *calculator) binary(lowest int) value {
	left := c.unary()
	for len(c.tokens) > 0 && operators[c.tokens[0].text].precedence >= lowest {
		op := c.tokens[0].text
		c.tokens = c.tokens[1:]
		left = operate(op, left, c.binary(operators[op].precedence+1))
	}
	return left
}

func (c *calculator) unary() value {
	if len(c.tokens) == 0 {
		return c.fail()
	}
	t := c.tokens[0]
	c.tokens = c.tokens[1:]
	switch t.kind {
	case tokUnknown:
		return value{}
	case tokNumber:
		return number(t.text)
	case tokChar:
		s, err := strconv.Unquote(t.text)
		if err != nil || len(s) != 1 {
			return value{}
		}
		return value{n: int64(int8(s[0])), known: true}
	}
	switch t.text {
	case "(":
		if v := c.nested((*calculator).conditional); c.accept(")") {
			return v
		}
	case "!":
		return c.nested((*calculator).unary).truth().not().value()
	case "+", "-":
		return operate(t.text, No.value(), c.nested((*calculator).unary))
	case "~":
		return operate("^", value{n: -1, known: true}, c.nested((*calculator).unary))
	}
	return c.fail()
}

func number(text string) value {
	digits := strings.TrimRight(text, "uUlLzZ")
	n, err := strconv.ParseUint(strings.ReplaceAll(digits, "'", ""), 0, 64)
	if err != nil {
		return value{}
	}
	return value{n: int64(n), known: true, unsigned: n > math.MaxInt64 || strings.ContainsAny(text[len(digits):], "uU")}
}

// operate applies a binary operator. The result is unknown if an operand that matters is.
func operate(op string, a, b value) value {
	switch {
	case op == "&&":
		return min(a.truth(), b.truth()).value()
	case op == "||":
		return max(a.truth(), b.truth()).value()
	case !a.known || !b.known:
		return value{}
	case (op == "/" || op == "%") && b.n == 0:
		return value{}
	case op == "<<" || op == ">>":
		if uint64(b.n) >= 64 {
			return value{}
		}
		b.unsigned = false // The result has the type of the left operand.
	}
	unsigned := a.unsigned || b.unsigned
	x, y := constant.MakeInt64(a.n), constant.MakeInt64(b.n)
	if unsigned {
		x, y = constant.MakeUint64(uint64(a.n)), constant.MakeUint64(uint64(b.n))
	}
	switch op {
	case "==", "!=", "<", "<=", ">", ">=":
		return boolean(constant.Compare(x, operators[op].op, y))
	case "<<", ">>":
		x = constant.Shift(x, operators[op].op, uint(b.n))
	default:
		x = constant.BinaryOp(x, operators[op].op, y)
	}
	// The result wraps round at 64 bits.
	n, _ := constant.Uint64Val(constant.BinaryOp(x, gotoken.AND, constant.MakeUint64(math.MaxUint64)))
	return value{n: int64(n), known: true, unsigned: unsigned}
}
