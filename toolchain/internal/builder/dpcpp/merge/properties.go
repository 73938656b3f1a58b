package merge

import (
	"bytes"
	"slices"
	"strings"
)

// A key identifies a property in the text that sycl-post-link writes: sections
// in brackets, holding lines of NAME=TYPE|VALUE.
type key struct{ section, name string }

// properties keeps the order of its keys, on which the runtime relies.
type properties struct {
	keys   []key
	values map[key]string
}

func parseProperties(text string) *properties {
	p := &properties{values: map[key]string{}}
	section := ""
	for _, line := range lines(text) {
		if strings.HasPrefix(line, "[") {
			section = strings.Trim(line, "[]")
		} else if name, value, ok := strings.Cut(line, "="); ok {
			p.set(key{section, name}, value)
		}
	}
	return p
}

func (p *properties) set(k key, value string) {
	if _, ok := p.values[k]; !ok {
		p.keys = append(p.keys, k)
	}
	p.values[k] = value
}

func (p *properties) String() string {
	var sections []string
	text := map[string][]string{}
	for _, k := range p.keys {
		if text[k.section] == nil {
			sections = append(sections, k.section)
		}
		text[k.section] = append(text[k.section], k.name+"="+p.values[k]+"\n")
	}
	var out strings.Builder
	for _, section := range sections {
		out.WriteString("[" + section + "]\n" + strings.Join(text[section], ""))
	}
	return out.String()
}

// EndSetNames ends the names of the modules' sets of virtual functions with a zero.
// The runtime reads them as C strings, and sycl-post-link leaves that byte to chance.
func EndSetNames(modules []Module) {
	const section = "SYCL/virtual functions"
	for i, module := range modules {
		if !strings.Contains(module.Properties, section) {
			continue
		}
		p := parseProperties(module.Properties)
		for k, value := range p.values {
			if k.section == section && strings.HasSuffix(k.name, "virtual-functions-set") {
				p.values[k] = encodeByteArray(append(bytes.TrimRight(decodeByteArray(value), "\x00"), 0))
			}
		}
		modules[i].Properties = p.String()
	}
}

// A byte array is its length in bits (8 bytes) and its content, in a base 64
// that fills each digit from the least significant bit.
const (
	byteArrayType = "2|"
	base64Digits  = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
)

func decodeByteArray(value string) []byte {
	var data []byte
	bits, count := 0, 0
	for _, digit := range []byte(strings.TrimPrefix(value, byteArrayType)) {
		bits |= max(strings.IndexByte(base64Digits, digit), 0) << count
		if count += 6; count >= 8 {
			data = append(data, byte(bits))
			bits, count = bits>>8, count-8
		}
	}
	if len(data) < 8 {
		return nil
	}
	return data[8:][:min(le.Uint64(data)/8, uint64(len(data)-8))]
}

func encodeByteArray(content []byte) string {
	value := []byte(byteArrayType)
	// The length and the content are encoded as one run of bytes.
	bits, count := 0, 0
	for _, b := range append(le.AppendUint64(nil, uint64(len(content))*8), content...) {
		bits |= int(b) << count
		for count += 8; count >= 6; count -= 6 {
			value = append(value, base64Digits[bits&63])
			bits >>= 6
		}
	}
	if count > 0 {
		value = append(value, base64Digits[bits])
	}
	return string(value)
}

// commonAspects intersects byte arrays of 32-bit aspect numbers.
func commonAspects(values []string) string {
	aspects := func(value string) [][]byte { return slices.Collect(slices.Chunk(decodeByteArray(value), 4)) }
	common := aspects(values[0])
	for _, value := range values[1:] {
		common = slices.DeleteFunc(common, func(aspect []byte) bool {
			return !slices.ContainsFunc(aspects(value), func(other []byte) bool { return bytes.Equal(other, aspect) })
		})
	}
	return encodeByteArray(slices.Concat(common...))
}
