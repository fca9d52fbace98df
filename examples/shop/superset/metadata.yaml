version: 1.0.0
type: Dashboard
timestamp: '2024-05-01T00:00:00+00:00'
