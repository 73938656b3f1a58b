package buildfile

import "strings"

// Literal protects text from the expansion of "Make" variables.
func Literal(text string) string { return strings.ReplaceAll(text, "$", "$$") }

// Word protects text from both the expansion of "Make" variables and the shell
// tokenization that Bazel applies to copts and defines.
func Word(text string) string {
	var b strings.Builder
	for _, c := range []byte(Literal(text)) {
		if strings.IndexByte(" \t\"'\\", c) >= 0 {
			b.WriteByte('\\')
		}
		b.WriteByte(c)
	}
	return b.String()
}

// Words is the inverse of Word: it returns the arguments that an entry of
// copts or defines stands for.
func Words(entry string) []string {
	var words []string
	var word []byte
	var quote byte
	entry = strings.ReplaceAll(entry, "$$", "$")
	for i := 0; i < len(entry); i++ {
		switch c := entry[i]; {
		case c == '\\' && quote != '\'' && i+1 < len(entry):
			i++
			word = append(word, entry[i])
		case quote != 0 && c == quote:
			quote = 0
		case quote != 0:
			word = append(word, c)
		case c == '"' || c == '\'':
			quote = c
		case c != ' ' && c != '\t':
			word = append(word, c)
		case word != nil:
			words, word = append(words, string(word)), nil
		}
	}
	if word != nil {
		words = append(words, string(word))
	}
	return words
}
