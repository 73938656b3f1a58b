package buildbox

import (
	"bytes"
	"encoding/binary"
	"io"
	"log"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"
)

// lowAPIVersion is the protobuf encoding of
//
//	ServerCapabilities{low_api_version: {major: 2, minor: 0}}
//
// Appending one protobuf message to another merges them, and later fields win.
var lowAPIVersion = []byte{4<<3 | 2, 4, 1 << 3, 2, 2 << 3, 0}

// grpcHeaderSize is the compression flag and the length before each gRPC message.
const grpcHeaderSize = 5

// newRelay returns a proxy that passes gRPC calls to backend unchanged, except
// that it announces version 2.0 of the remote execution API. Bazel 7 speaks
// only that, and BuildBox, which serves it well enough, claims 2.1 and later.
func newRelay(backend string) *http.Server {
	var cleartextHTTP2 http.Protocols
	cleartextHTTP2.SetUnencryptedHTTP2(true)
	// Tests kill the backend on purpose; Bazel reports what that breaks.
	quiet := log.New(io.Discard, "", 0)
	return &http.Server{
		Protocols: &cleartextHTTP2,
		ErrorLog:  quiet,
		Handler: &httputil.ReverseProxy{
			Rewrite:        func(r *httputil.ProxyRequest) { r.SetURL(&url.URL{Scheme: "http", Host: backend}) },
			Transport:      &http.Transport{Protocols: &cleartextHTTP2, DisableCompression: true},
			ModifyResponse: lowerAPIVersion,
			ErrorLog:       quiet,
		},
	}
}

func lowerAPIVersion(r *http.Response) error {
	if !strings.HasSuffix(r.Request.URL.Path, "/GetCapabilities") {
		return nil
	}
	defer r.Body.Close()
	reply, err := io.ReadAll(r.Body)
	if len(reply) >= grpcHeaderSize {
		reply = append(reply, lowAPIVersion...)
		binary.BigEndian.PutUint32(reply[1:], uint32(len(reply)-grpcHeaderSize))
	}
	r.Body = io.NopCloser(bytes.NewReader(reply))
	return err
}
