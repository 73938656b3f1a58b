package cmake

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rulessycl/rules_sycl/gazelle/internal/cmdline"
)

// This file speaks CMake's file API; see the manual page cmake-file-api(7).
// A client leaves a query in the build directory, and CMake's next run writes
// the reply as JSON files.

const client = "client-rules_sycl"

type reference struct{ JSONFile string }

type codemodel struct {
	Paths          struct{ Source, Build string }
	Configurations []struct {
		Name        string
		Projects    []struct{ Name string }
		Directories []struct{ HasInstallRule bool }
		Targets     []struct {
			ID, JSONFile string
			ProjectIndex int
		}
	}
}

type toolchains struct {
	Toolchains []struct {
		Language string
		Compiler struct{ Path string }
	}
}

type fragment struct{ Fragment, Role string }

type targetReply struct {
	Name, Type    string
	Paths         struct{ Source, Build string }
	Artifacts     []struct{ Path string }
	Dependencies  []struct{ ID string }
	Sources       []struct{ Path string }
	Link          struct{ CommandFragments []fragment }
	CompileGroups []struct {
		Language                string
		SourceIndexes           []int
		CompileCommandFragments []fragment
		Includes                []Include
		Defines                 []struct{ Define string }
	}
}

// queryFileAPI has CMake answer a query, and reads the replies that describe the whole build.
func (b *Build) queryFileAPI() (model codemodel, tools toolchains, err error) {
	cmake, err := b.program("CMAKE_COMMAND", "cmake")
	if err != nil {
		return model, tools, err
	}
	query := filepath.Join(b.dir, ".cmake/api/v1/query", client)
	defer os.RemoveAll(query)
	if err := errors.Join(
		os.MkdirAll(query, 0o777),
		os.WriteFile(filepath.Join(query, "codemodel-v2"), nil, 0o666),
		os.WriteFile(filepath.Join(query, "toolchains-v1"), nil, 0o666),
	); err != nil {
		return model, tools, fmt.Errorf("cannot write a query for CMake into the build directory; make it writable: %w", err)
	}
	if _, err := output(b.dir, nil, cmake, b.dir); err != nil {
		return model, tools, fmt.Errorf("CMake could not configure the build again. Run this command in the environment that first configured it.\n%w", err)
	}

	// The newest index has the largest name.
	indexes, _ := os.ReadDir(filepath.Join(b.dir, ".cmake/api/v1/reply"))
	var index struct {
		Reply map[string]json.RawMessage
	}
	var replies map[string]reference
	for _, entry := range slices.Backward(indexes) {
		if strings.HasPrefix(entry.Name(), "index-") {
			err = errors.Join(b.readReply(entry.Name(), &index), json.Unmarshal(index.Reply[client], &replies))
			break
		}
	}
	if err != nil {
		return model, tools, fmt.Errorf("cannot read CMake's description of the build; delete %s, and run the command again: %w", filepath.Join(b.dir, ".cmake/api/v1/reply"), err)
	} else if replies["toolchains-v1"].JSONFile == "" {
		return model, tools, fmt.Errorf("%s is too old to describe the build; configure with CMake 3.20 or later", cmake)
	}
	err = errors.Join(b.readReply(replies["codemodel-v2"].JSONFile, &model), b.readReply(replies["toolchains-v1"].JSONFile, &tools))
	return model, tools, err
}

func (b *Build) readReply(name string, into any) error {
	text, err := os.ReadFile(filepath.Join(b.dir, ".cmake/api/v1/reply", name))
	if err != nil {
		return err
	}
	return json.Unmarshal(text, into)
}

// readTargets returns the project's first build type, without its tests.
func (b *Build) readTargets() (*Project, error) {
	model, tools, err := b.queryFileAPI()
	if err != nil {
		return nil, err
	}
	compilers := map[string]string{}
	for _, toolchain := range tools.Toolchains {
		compilers[toolchain.Language] = toolchain.Compiler.Path
	}
	config := model.Configurations[0]
	p := &Project{SourceDir: model.Paths.Source, BuildDir: model.Paths.Build, Config: config.Name}
	for _, other := range model.Configurations[1:] {
		p.OtherConfigs = append(p.OtherConfigs, other.Name)
	}
	for _, dir := range config.Directories {
		p.Installs = p.Installs || dir.HasInstallRule
	}
	byID := map[string]*Target{}
	for _, entry := range config.Targets {
		byID[entry.ID] = &Target{Project: config.Projects[entry.ProjectIndex].Name}
		p.Targets = append(p.Targets, byID[entry.ID])
	}
	for _, entry := range config.Targets {
		t := byID[entry.ID]
		var reply targetReply
		if err := b.readReply(entry.JSONFile, &reply); err != nil {
			return nil, err
		}
		if err := b.fillTarget(t, reply, p, compilers); err != nil {
			return nil, fmt.Errorf("target %s: %w", reply.Name, err)
		}
		for _, dependency := range reply.Dependencies {
			if other := byID[dependency.ID]; other != nil {
				t.Prerequisites = append(t.Prerequisites, other)
			}
		}
	}
	// CMake lists them in an order that differs from run to run.
	byName := func(a, b *Target) int { return strings.Compare(a.Name, b.Name) }
	slices.SortFunc(p.Targets, byName)
	for _, t := range p.Targets {
		slices.SortFunc(t.Prerequisites, byName)
	}
	return p, nil
}

// fillTarget copies CMake's description of a target into t. It makes paths absolute, and
// replaces the files of unity builds and precompiled headers with the user's own.
func (b *Build) fillTarget(t *Target, reply targetReply, p *Project, compilers map[string]string) error {
	t.Name, t.Type, t.Dir = reply.Name, reply.Type, cmdline.Absolute(p.SourceDir, reply.Paths.Source)
	// Ninja runs every command at the top of the build, and Make in the target's directory.
	dir := p.BuildDir
	if !strings.HasPrefix(b.cache["CMAKE_GENERATOR"], "Ninja") {
		dir = cmdline.Absolute(p.BuildDir, reply.Paths.Build)
	}
	for _, artifact := range reply.Artifacts {
		t.Artifacts = append(t.Artifacts, cmdline.Absolute(p.BuildDir, artifact.Path))
	}
	for _, source := range reply.Sources {
		if !cmdline.IsPCHFile(source.Path) {
			t.Files = append(t.Files, cmdline.Absolute(p.SourceDir, source.Path))
		}
	}
	for _, f := range reply.Link.CommandFragments {
		words, err := split(f.Fragment)
		if err != nil {
			return err
		}
		for _, word := range words {
			if f.Role == "libraries" && libraryFile.MatchString(word) {
				word = cmdline.Absolute(dir, word)
			}
			t.Link = append(t.Link, word)
		}
	}
	for _, g := range reply.CompileGroups {
		group := Group{Language: g.Language, Compiler: compilers[g.Language], Dir: dir, Includes: g.Includes}
		for _, define := range g.Defines {
			group.Defines = append(group.Defines, define.Define)
		}
		// ARG1 holds the flags of a compiler that was named as in CXX="icpx -fsycl".
		command := b.cache["CMAKE_"+g.Language+"_COMPILER_ARG1"]
		for _, f := range g.CompileCommandFragments {
			command += " " + f.Fragment
		}
		words, err := split(command)
		if err != nil {
			return err
		}
		// The flags tell where REUSE_FROM or SKIP_PRECOMPILE_HEADERS applies, which the reply's own list of headers does not.
		if group.Flags, group.Precompiled, err = cmdline.CutPrecompiled(dir, words); err != nil {
			return err
		}
		for _, i := range g.SourceIndexes {
			file := cmdline.Absolute(p.SourceDir, reply.Sources[i].Path)
			sources, err := cmdline.UserSources(filepath.Dir(file), file)
			if err != nil {
				return err
			}
			group.Sources = append(group.Sources, sources...)
		}
		if len(group.Sources) > 0 {
			t.Groups = append(t.Groups, group)
		}
	}
	return nil
}

// split divides a fragment of a command into words. CMake has quoted it for the
// shell, and then doubled each "$" for Make or Ninja.
func split(fragment string) ([]string, error) {
	words, err := cmdline.Split(strings.ReplaceAll(fragment, "$$", "$"))
	if err != nil {
		return nil, fmt.Errorf("in the flags %s, %w", fragment, err)
	}
	return words, nil
}

var libraryFile = regexp.MustCompile(`^[^-].*(/|\.(a|o|so)(\.|$))`)
