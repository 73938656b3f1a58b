package plan

import (
	"errors"
	"os"
	"slices"
)

// The flags by which a device pass writes the two files that the host pass needs. The
// integration header describes each kernel's name and arguments, and is read before
// the source. The integration footer registers device globals and the like, and is read after it.
const (
	HeaderFlag = "-fsycl-int-header="
	FooterFlag = "-fsycl-int-footer="
)

// A Pass is the job that compiles a source for the host or for one device target,
// cut loose from the other jobs of its plan.
type Pass struct {
	// Options is the job without its input, its output and the kind of that output.
	Options Job
	// Emit is the flag that selects the kind of output.
	Emit string

	// How the driver hands the host pass its integration header and footer. Releases
	// before 2025 have no flag for the footer, and run a job that appends it to a copy of the source.
	headerFlag, footerFlag string
	appendFooter           Job
}

var errUnknownPlan = errors.New("with these flags the compiler does not run a device pass and then a host pass, as rules_sycl needs; " +
	"remove those that change its steps, such as -E, -S or -fno-sycl")

// PlanPass takes the device job or the host job from the plan for compiling source to output.
func (c *Compiler) PlanPass(source, output string, forDevice bool) (*Pass, error) {
	jobs, messages, err := c.Jobs("-c", "-x", "c++", source, "-o", output)
	os.Stderr.WriteString(messages)
	if err != nil {
		return nil, err
	}
	device, host := slices.IndexFunc(jobs, Job.IsDevicePass), slices.IndexFunc(jobs, Job.IsHostPass)
	if device < 0 || host < device {
		return nil, errUnknownPlan
	}
	p, job := &Pass{Emit: "-emit-obj"}, jobs[host]
	if forDevice {
		p.Emit, job = "-emit-llvm-bc", jobs[device]
	}
	if !slices.Contains(job, p.Emit) {
		return nil, errUnknownPlan
	}
	// The driver ends every pass with "-x LANGUAGE INPUT".
	job = job[:len(job)-3].WithoutPairs("-o", "-dependency-filter").Without(p.Emit)
	if !forDevice {
		job, p.headerFlag = cutFlagOf(job, jobs[device].Joined(HeaderFlag))
		job, p.footerFlag = cutFlagOf(job, jobs[device].Joined(FooterFlag))
		if i := slices.IndexFunc(jobs, func(j Job) bool { return j.Runs("append-file") }); i >= 0 {
			p.appendFooter = jobs[i].Without("--append=", "--output=")
		}
		if p.headerFlag == "" || p.footerFlag == "" && p.appendFooter == nil {
			return nil, errUnknownPlan
		}
	}
	p.Options = changed(job)
	return p, nil
}

// cutFlagOf removes a value from a job, with the flag before it, and returns that flag.
func cutFlagOf(job Job, value string) (Job, string) {
	i := slices.Index(job, value)
	if i < 1 {
		return job, ""
	}
	return slices.Concat(job[:i-1], job[i+1:]), job[i-1]
}

// WithHeader returns a host job that reads an integration header as the driver would have it.
func (p *Pass) WithHeader(job Job, header string) Job {
	if p.headerFlag == "-include" {
		return job.IncludingFirst(header)
	}
	return job.With(p.headerFlag, header)
}

// WithFooter returns the flags and the input that give a host job the integration footer of a source.
func (p *Pass) WithFooter(c *Compiler, source, footer string) (flags []string, input string, err error) {
	if p.appendFooter == nil {
		return []string{p.footerFlag, footer}, source, nil
	}
	input = c.Temp("with_footer.cpp")
	return []string{"-iquote", "."}, input, c.Run(p.appendFooter.With("--append="+footer, "--output="+input))
}
