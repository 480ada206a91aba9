id: deploys
ask: refine
spec: intent.yml
policy: policy.yml
