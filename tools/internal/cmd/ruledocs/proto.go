package main

import "google.golang.org/protobuf/encoding/protowire"

// A message is an encoded message of Bazel's stardoc_output.proto, for which
// no Go package is published.
type message []byte

// The field numbers that the page uses. Every message but ModuleInfo has its name first.
const (
	name = 1

	moduleRules      = 1
	moduleProviders  = 2
	moduleFunctions  = 3
	moduleExtensions = 7

	// A rule, a provider, an extension and a tag class are each a name, a docstring and members,
	// which are an extension's tag classes, a provider's fields and the others' attributes.
	doc     = 2
	members = 3

	attributeType      = 3
	attributeMandatory = 4
	attributeDefault   = 6

	functionParameters = 2
	functionDoc        = 3

	parameterDefault   = 3
	parameterMandatory = 4
)

// attributeTypes names the values of the AttributeType enumeration.
var attributeTypes = []string{
	"unknown", "name", "integer", "label", "string", "list of strings", "list of integers", "list of labels", "boolean",
	"dict of label to string", "dict of strings", "dict of string lists", "output", "list of outputs",
}

// values returns the encoded values of a field.
func (m message) values(field protowire.Number) (all [][]byte) {
	for len(m) > 0 {
		number, _, size := protowire.ConsumeField(m)
		if size < 0 {
			panic(protowire.ParseError(size))
		}
		if number == field {
			all = append(all, m[protowire.SizeTag(number):size])
		}
		m = m[size:]
	}
	return all
}

func (m message) messages(field protowire.Number) (all []message) {
	for _, value := range m.values(field) {
		content, _ := protowire.ConsumeBytes(value)
		all = append(all, content)
	}
	return all
}

func (m message) text(field protowire.Number) (text string) {
	for _, content := range m.messages(field) {
		text = string(content)
	}
	return text
}

func (m message) number(field protowire.Number) (n uint64) {
	for _, value := range m.values(field) {
		n, _ = protowire.ConsumeVarint(value)
	}
	return n
}
