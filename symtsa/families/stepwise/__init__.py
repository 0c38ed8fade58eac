"""Started, time-varying and periodic models, which are solved one time after another."""
