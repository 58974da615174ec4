signals = (
  { name = "bus 1: voltage", unit = "V", init = 230.0 },
  { name = "tap", type = "integer" },
  { name = "closed", type = "boolean" },
  { type = "complex" }
)
