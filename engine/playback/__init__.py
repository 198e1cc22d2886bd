"""Programs in time: schedule, sample and mix."""
