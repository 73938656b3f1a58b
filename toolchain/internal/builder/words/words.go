// Package words splits and joins quoted command lines, and picks words out of what tools print.
package words

import (
	"errors"
	"strings"
)

// Split splits text that is quoted as for a POSIX shell, which is how
// Bazel writes parameter files.
func Split(text string) ([]string, error) {
	var words []string
	for text != "" {
		line, rest, err := SplitLine(text)
		if err != nil {
			return nil, err
		}
		words, text = append(words, line...), rest
	}
	return words, nil
}

// SplitLine returns the words up to the first newline outside quotes.
func SplitLine(text string) (words []string, rest string, err error) {
	var word strings.Builder
	var quote byte
	inWord := false
	finish := func() {
		if inWord {
			words = append(words, word.String())
		}
		word.Reset()
		inWord = false
	}
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && quote != '\'' && i+1 < len(text):
			i++
			word.WriteByte(text[i])
			inWord = true
		case quote != 0 && c == quote:
			quote = 0
		case quote != 0:
			word.WriteByte(c)
		case c == '\'' || c == '"':
			quote, inWord = c, true
		case c == '\n':
			finish()
			return words, text[i+1:], nil
		case c == ' ':
			finish()
		default:
			word.WriteByte(c)
			inWord = true
		}
	}
	if quote != 0 {
		return nil, "", errors.New("unterminated quote in a command line")
	}
	finish()
	return words, "", nil
}

var escaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// Join writes words as an LLVM response file.
func Join(words []string) string {
	var text strings.Builder
	for _, word := range words {
		text.WriteString(`"` + escaper.Replace(word) + "\"\n")
	}
	return text.String()
}

// Between returns the text after the first start, up to the next end.
func Between(text, start, end string) string {
	_, text, _ = strings.Cut(text, start)
	text, _, _ = strings.Cut(text, end)
	return text
}
