package clustertest

import (
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/graphsiege/graphsiege/internal/sharedtest"
)

// S3 is a bucket in a real SeaweedFS on loopback.
type S3 struct {
	*Process
	// URL is the value for --store.
	URL string
	// Env gives the AWS SDK its credentials, and keeps it from looking for any others.
	Env []string
}

// StartS3 returns once the bucket takes writes.
func StartS3(tb testing.TB) S3 {
	tb.Helper()
	p := &Process{Name: "weed", Address: ReserveAddress(tb), Dir: tb.TempDir()}
	args := []string{
		"-logtostderr", "server", "-dir=" + p.Dir, "-ip=127.0.0.1", "-ip.bind=127.0.0.1",
		"-master.telemetry=false", "-master.peers=none", "-master.volumeSizeLimitMB=64", "-volume.max=32", "-volume.minFreeSpace=0",
		"-s3", "-s3.iam=false", "-s3.port.iceberg=0", "-s3.port=" + port(p.Address),
		"-s3.localSocket=s3.sock", "-filer.localSocket=filer.sock",
	}
	for _, flag := range []string{"s3.port.grpc", "master.port", "master.port.grpc", "volume.port", "volume.port.grpc", "filer.port", "filer.port.grpc"} {
		args = append(args, "-"+flag+"="+port(ReserveAddress(tb)))
	}
	keys := aws.Credentials{AccessKeyID: rand.Text(), SecretAccessKey: rand.Text()}
	env := []string{
		"AWS_ACCESS_KEY_ID=" + keys.AccessKeyID, "AWS_SECRET_ACCESS_KEY=" + keys.SecretAccessKey, "AWS_EC2_METADATA_DISABLED=true",
		"AWS_CONFIG_FILE=" + os.DevNull, "AWS_SHARED_CREDENTIALS_FILE=" + os.DevNull,
	}
	cmd := exec.Command(sharedtest.Program(tb, "weed"), args...)
	cmd.Dir, cmd.Env = p.Dir, append([]string{"HOME=" + filepath.Join(p.Dir, "home")}, env...)
	launch(tb, p, cmd).awaitListening()

	const bucket, region = "graphsiege", "us-east-1"
	endpoint := "http://" + p.Address
	admin := s3.New(s3.Options{
		BaseEndpoint: &endpoint, Region: region, UsePathStyle: true, RetryMaxAttempts: 1,
		Credentials: aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) { return keys, nil }),
	})
	Await(tb, "a bucket", func() bool {
		_, _ = admin.CreateBucket(tb.Context(), &s3.CreateBucketInput{Bucket: new(bucket)}) // the write shows whether it exists
		_, err := admin.PutObject(tb.Context(), &s3.PutObjectInput{Bucket: new(bucket), Key: new("trial"), Body: strings.NewReader("trial")})
		return err == nil
	})
	return S3{Process: p, Env: env, URL: fmt.Sprintf("s3://%s?prefix=test/&endpoint=%s&region=%s&use_path_style=true", bucket, endpoint, region)}
}

func port(address string) string {
	_, port, _ := net.SplitHostPort(address)
	return port
}
