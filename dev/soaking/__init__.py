"""dev/soak. The seed fixes the actions and decisions; faults and kills also depend on timing."""
