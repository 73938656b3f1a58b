package driver

import (
	"errors"
	"os"
	"strings"
)

// SplitWords splits text that is quoted as for a POSIX shell, which is how
// Bazel writes parameter files.
func SplitWords(text string) ([]string, error) {
	var words []string
	for text != "" {
		line, rest, err := splitLine(text)
		if err != nil {
			return nil, err
		}
		words, text = append(words, line...), rest
	}
	return words, nil
}

// splitLine returns the words up to the first newline outside quotes.
func splitLine(text string) (words []string, rest string, err error) {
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

// joinWords writes words as an LLVM response file.
func joinWords(words []string) string {
	var text strings.Builder
	for _, word := range words {
		text.WriteString(`"` + escaper.Replace(word) + "\"\n")
	}
	return text.String()
}

// ReadDepfile returns the files that a job from WithDepfile opened.
func ReadDepfile(path string) ([]string, error) {
	text, err := os.ReadFile(path)
	return dependencies(string(text)), err
}

func dependencies(depfile string) []string {
	_, text, _ := strings.Cut(depfile, ":")
	text = strings.NewReplacer("\\\n", " ", `\ `, "\x00", `\#`, "#", "$$", "$").Replace(text)
	paths := strings.FieldsFunc(text, func(r rune) bool { return r == ' ' || r == '\n' })
	for i, path := range paths {
		paths[i] = strings.ReplaceAll(path, "\x00", " ")
	}
	return paths
}
