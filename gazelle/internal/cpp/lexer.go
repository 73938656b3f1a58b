package cpp

import (
	"fmt"
	"strings"
)

type tokenKind uint8

const (
	tokEnd tokenKind = iota
	tokIdentifier
	tokNumber
	tokString
	tokChar
	tokHeaderName // <a/b.h> or "a/b.h", with its delimiters
	tokPunctuator
	tokUnknown // a value that a condition cannot know; made only by macro expansion
)

type token struct {
	kind tokenKind
	text string
}

// A lexer splits text into preprocessing tokens.
type lexer struct {
	src string
	pos int
	// lineStart is true until a token has been taken from the current line.
	lineStart bool
	err       *Error

	// splices are the offsets in src at which a continuation was removed.
	splices []int
	// counted is the offset up to which line has been computed.
	counted, line int
}

// newLexer does the first two phases of translation: it unifies line ends and
// joins continued lines.
func newLexer(src string) *lexer {
	src = strings.TrimPrefix(src, "\xef\xbb\xbf")
	if strings.IndexByte(src, '\r') >= 0 {
		src = strings.ReplaceAll(strings.ReplaceAll(src, "\r\n", "\n"), "\r", "\n")
	}
	l := &lexer{src: src, lineStart: true, line: 1}

	var joined strings.Builder
	copied := 0
	for i := 0; ; {
		n := strings.IndexByte(src[i:], '\\')
		if n < 0 {
			break
		}
		backslash := i + n
		for i = backslash + 1; i < len(src) && isBlank(src[i]); {
			i++
		}
		if i < len(src) && src[i] == '\n' {
			joined.WriteString(src[copied:backslash])
			l.splices = append(l.splices, joined.Len())
			copied = i + 1
		}
	}
	if l.splices != nil {
		joined.WriteString(src[copied:])
		l.src = joined.String()
	}
	return l
}

// currentLine returns the line of the original text that the lexer has reached.
func (l *lexer) currentLine() int {
	l.line += strings.Count(l.src[l.counted:l.pos], "\n")
	l.counted = l.pos
	for len(l.splices) > 0 && l.splices[0] < l.pos {
		l.line++
		l.splices = l.splices[1:]
	}
	return l.line
}

// fail records an error at the current position and ends the input.
func (l *lexer) fail(format string, args ...any) {
	if l.err == nil {
		l.err = &Error{Line: l.currentLine(), Reason: fmt.Sprintf(format, args...)}
	}
	l.pos = len(l.src)
}

// skipBlanks moves past spaces and comments, but not past the end of the line.
func (l *lexer) skipBlanks() {
	for l.pos < len(l.src) {
		switch c := l.src[l.pos]; {
		case isBlank(c):
			l.pos++
		case c == 0xc2 && strings.HasPrefix(l.src[l.pos:], "\u00a0"):
			l.pos += len("\u00a0") // Clang takes a no-break space for a space.
		case c != '/':
			return
		case strings.HasPrefix(l.src[l.pos:], "//"):
			l.pos = l.lineEnd()
		case strings.HasPrefix(l.src[l.pos:], "/*"):
			n := strings.Index(l.src[l.pos+2:], "*/")
			if n < 0 {
				l.fail("the comment has no end")
				return
			}
			l.pos += n + len("/**/")
		default:
			return
		}
	}
}

func (l *lexer) lineEnd() int {
	if n := strings.IndexByte(l.src[l.pos:], '\n'); n >= 0 {
		return l.pos + n
	}
	return len(l.src)
}

// next returns the next token and whether it is the first of its line.
func (l *lexer) next() (t token, first bool) {
	for {
		if t = l.nextOnLine(); t.kind != tokEnd || l.pos == len(l.src) {
			first, l.lineStart = l.lineStart, false
			return t, first
		}
		l.pos++
		l.lineStart = true
	}
}

// nextOnLine returns the next token of the current line, or tokEnd.
func (l *lexer) nextOnLine() token {
	l.skipBlanks()
	if l.pos == len(l.src) || l.src[l.pos] == '\n' {
		return token{}
	}
	start := l.pos
	kind := l.scan()
	return token{kind, l.src[start:l.pos]}
}

// nextHeaderName is nextOnLine for places where a header name may stand.
// Backslashes and comment markers mean nothing inside one.
func (l *lexer) nextHeaderName() token {
	l.skipBlanks()
	rest := l.src[l.pos:]
	if rest != "" && (rest[0] == '<' || rest[0] == '"') {
		closer := byte('"')
		if rest[0] == '<' {
			closer = '>'
		}
		for n := 1; n < min(len(rest), maxHeaderName) && rest[n] != '\n'; n++ {
			if rest[n] == closer {
				l.pos += n + 1
				return token{tokHeaderName, rest[:n+1]}
			}
		}
	}
	return l.nextOnLine()
}

// restOfLine returns the text from the next token to the last one of the line.
func (l *lexer) restOfLine() string {
	l.skipBlanks()
	start, end := l.pos, l.pos
	for l.nextOnLine().kind != tokEnd {
		end = l.pos
	}
	return l.src[start:end]
}

// lineTokens returns the remaining tokens of the line.
func (l *lexer) lineTokens() []token {
	var tokens []token
	for {
		var t token
		if n := len(tokens); n >= 2 && tokens[n-1].text == "(" && isHasInclude(tokens[n-2].text) {
			t = l.nextHeaderName()
		} else {
			t = l.nextOnLine()
		}
		if t.kind == tokEnd {
			return tokens
		}
		tokens = append(tokens, t)
	}
}

// tokenize splits one logical line, such as the body of a macro.
func tokenize(line string) []token {
	return (&lexer{src: line}).lineTokens()
}

// scan moves past one token.
func (l *lexer) scan() tokenKind {
	start := l.pos
	switch c := l.src[l.pos]; {
	case isDigit(c) || c == '.' && isDigit(l.peek(1)):
		l.scanNumber()
		return tokNumber
	case isIdentifierByte(c):
		for l.pos++; isIdentifierByte(l.peek(0)); {
			l.pos++
		}
		if l.peek(0) == '"' && isRawPrefix(l.src[start:l.pos]) && l.scanRawString() {
			return tokString
		}
		return tokIdentifier
	case c == '"':
		l.scanQuoted(c)
		return tokString
	case c == '\'':
		l.scanQuoted(c)
		return tokChar
	}
	switch l.src[l.pos:min(l.pos+2, len(l.src))] {
	case "::", "->", "&&", "||", "==", "!=", "<=", ">=", "<<", ">>", "##", "%:":
		l.pos++
	}
	l.pos++
	return tokPunctuator
}

// peek returns the byte n places ahead, or 0 past the end.
func (l *lexer) peek(n int) byte {
	if l.pos+n < len(l.src) {
		return l.src[l.pos+n]
	}
	return 0
}

func (l *lexer) scanNumber() {
	for l.pos++; ; l.pos++ {
		switch c := l.peek(0); {
		case isIdentifierByte(c), c == '.':
		case c == '\'' && isIdentifierByte(l.peek(1)):
		case (c == '+' || c == '-') && strings.IndexByte("eEpP", l.src[l.pos-1]) >= 0:
		default:
			return
		}
	}
}

// scanQuoted moves past a literal. One that is not closed ends with its line,
// as does the apostrophe in prose under #if 0.
func (l *lexer) scanQuoted(quote byte) {
	for l.pos++; l.pos < len(l.src) && l.src[l.pos] != '\n'; l.pos++ {
		switch c := l.src[l.pos]; {
		case c == quote:
			l.pos++
			return
		case c == '\\' && l.peek(1) != '\n' && l.pos+1 < len(l.src):
			l.pos++
		}
	}
}

// scanRawString moves past "delimiter(...)delimiter", if that is what follows.
func (l *lexer) scanRawString() bool {
	const maxDelimiter = 16
	rest := l.src[l.pos+1:]
	open := strings.IndexAny(rest[:min(len(rest), maxDelimiter+1)], "() \\\t\n")
	if open < 0 || rest[open] != '(' {
		return false
	}
	closer := ")" + rest[:open] + `"`
	n := strings.Index(rest[open:], closer)
	if n < 0 {
		l.fail("the raw string has no end")
		return true
	}
	l.pos += 1 + open + n + len(closer)
	return true
}

func isRawPrefix(s string) bool {
	return s == "R" || s == "LR" || s == "uR" || s == "UR" || s == "u8R"
}

func isHasInclude(s string) bool { return s == "__has_include" || s == "__has_include_next" }

func isBlank(c byte) bool { return c == ' ' || c == '\t' || c == '\f' || c == '\v' }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// isIdentifierByte accepts the bytes of any non-ASCII letter, except those
// that start with 0xc2, which are signs and the no-break space.
func isIdentifierByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || isDigit(c) || c == '_' || c == '$' || c >= 0x80 && c != 0xc2
}
