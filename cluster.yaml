# An autoscaling rayqc cluster on AWS, with spot workers. docs/clusters.md walks through it.
#
#   pip wheel . --no-deps --wheel-dir dist
#   ray up cluster.yaml
cluster_name: rayqc
max_workers: 32
upscaling_speed: 32  # All nodes in one round.
idle_timeout_minutes: 3

# `ray up` makes a token and ships it to every node.
auth_mode: token

provider:
  type: aws
  region: us-west-2  # The bucket's region: reads are then free and fast.
  cache_stopped_nodes: false

auth:
  ssh_user: ubuntu

head_node_type: head
available_node_types:
  head:
    # The head plans and judges. It decodes nothing, and is not preemptible.
    resources: {CPU: 0}
    node_config:
      InstanceType: m7a.2xlarge
      # Ubuntu 24.04 in us-west-2. Ray's default image has a glibc for which PyAV and PyArrow have no wheels. For another
      # region: aws ssm get-parameter --name /aws/service/canonical/ubuntu/server/24.04/stable/current/amd64/hvm/ebs-gp3/ami-id
      ImageId: &image ami-05d38da78ce859165
      BlockDeviceMappings:
        - {DeviceName: /dev/sda1, Ebs: {VolumeSize: 200, VolumeType: gp3}}
  worker:
    min_workers: 0
    max_workers: 32
    # One actor a core, under 500 MB each.
    resources: {CPU: 64}
    node_config:
      InstanceType: c7a.16xlarge
      ImageId: *image
      InstanceMarketOptions: {MarketType: spot}
      # `ray up` creates this profile for the head, with access to S3. A profile of your own can grant less.
      IamInstanceProfile: {Name: ray-autoscaler-v1}

file_mounts:
  ~/dist: ./dist

initialization_commands: []
setup_commands:
  - test -x ~/.local/bin/uv || curl -LsSf https://astral.sh/uv/install.sh | sh
  - ~/.local/bin/uv venv --allow-existing --python 3.14 ~/venv
  # Workers copy the head's versions, so that one which starts days later still matches it.
  - >-
    mkdir -p ~/pins && touch ~/pins/versions.txt &&
    ~/.local/bin/uv pip install --python ~/venv --compile-bytecode --reinstall-package rayqc
    --constraint ~/pins/versions.txt "$(ls -t ~/dist/rayqc-*.whl | head -n 1)[cluster]" boto3
  - grep -q venv/bin ~/.bashrc || echo 'export PATH="$HOME/venv/bin:$PATH"' >> ~/.bashrc
head_setup_commands:
  - ~/.local/bin/uv pip freeze --python ~/venv | grep -v '^rayqc' > ~/pins/versions.txt
worker_setup_commands: []
cluster_synced_files:
  - ~/pins

# The dashboard listens on the head's loopback only; `ray dashboard cluster.yaml` tunnels to it over SSH.
head_start_ray_commands:
  - ray stop
  - >-
    ulimit -n 65536; AUTOSCALER_MAX_CONCURRENT_LAUNCHES=32 AUTOSCALER_MAX_RESOURCE_DEMAND_VECTOR_SIZE=4096
    ray start --head --port=6379 --object-manager-port=8076 --dashboard-host=127.0.0.1
    --disable-usage-stats --autoscaling-config=~/ray_bootstrap_config.yaml
worker_start_ray_commands:
  - ray stop
  - ulimit -n 65536; ray start --address=$RAY_HEAD_IP:6379 --object-manager-port=8076
