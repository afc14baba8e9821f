package main

import (
	"math"
	"slices"
	"time"
)

// A probe takes one sample, and fails if the reply was wrong.
type probe func() (float64, error)

// after does something before each sample, which is not timed.
func after(prepare func() error, take probe) probe {
	return func() (float64, error) {
		if err := prepare(); err != nil {
			return 0, err
		}
		return take()
	}
}

// medians samples the probes in turn, so that a slow spell of the machine falls on all
// of them alike. The warm-up rounds come first and are not counted.
func medians(warmUps, rounds int, probes ...probe) ([]float64, error) {
	samples := make([][]float64, len(probes))
	for range warmUps + rounds {
		for i, take := range probes {
			sample, err := take()
			if err != nil {
				return nil, err
			}
			samples[i] = append(samples[i], sample)
		}
	}
	result := make([]float64, len(probes))
	for i := range probes {
		result[i] = percentile(samples[i][warmUps:], 50)
	}
	return result, nil
}

// percentile is by nearest rank, so it is always one of the samples.
func percentile(samples []float64, p float64) float64 {
	rank := int(math.Ceil(p * float64(len(samples)) / 100))
	return slices.Sorted(slices.Values(samples))[rank-1]
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

// A trial is a named probe and its target, which compare turns into a measure.
type trial struct {
	name   string
	probe  probe
	target target
}

// ratePeriod is how long one sample of a rate takes.
func (env *environment) ratePeriod() time.Duration {
	return time.Duration(env.size(3, 1)) * time.Second
}

// compareRates is compare for probes of requests a second.
func (env *environment) compareRates(reference trial, trials ...trial) ([]measure, error) {
	return sampleTrials(env.size(1, 0), env.size(3, 1), "a second", reference, trials)
}

// compare times the trials, interleaved with the reference that they share.
func (env *environment) compare(reference trial, trials ...trial) ([]measure, error) {
	// The warm-up reaches every pooled connection, each of which has caches of its own.
	return sampleTrials(env.size(10, 1), env.size(31, 3), "ms", reference, trials)
}

func sampleTrials(warmUps, rounds int, unit string, reference trial, trials []trial) ([]measure, error) {
	probes := []probe{reference.probe}
	for _, t := range trials {
		probes = append(probes, t.probe)
	}
	values, err := medians(warmUps, rounds, probes...)
	if err != nil {
		return nil, err
	}
	measures := make([]measure, len(trials))
	for i, t := range trials {
		measures[i] = measure{name: t.name, value: values[i+1], unit: unit, against: reference.name, reference: values[0], target: t.target}
	}
	return measures, nil
}
