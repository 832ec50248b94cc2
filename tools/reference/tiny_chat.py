"""The chat templates of the tiny checkpoints. Between them they use the parts of Jinja that published ones do."""

DEFAULT_SYSTEM = """\
{% if messages[0].role != "system" %}
    {{- "<|im_start|>system\\nAnswer in " ~ ["words", "numbers"] | tojson ~ ".<|im_end|>\\n" }}
{%- endif %}
{% for message in messages %}
<|im_start|>{{ message["role"] }}
{{ message["content"] + eos_token }}
{% endfor %}
{% if add_generation_prompt and tools is none %}
<|im_start|>assistant
{% endif %}
"""

# It leaves out an earlier reply's reasoning.
REASONING = """\
{%- macro turn(role) %}<|im_start|>{{ role.upper() }}{{ "\\n" }}{% endmacro %}
{%- set seen = namespace(questions=0) %}
{%- for message in messages[::-1] %}
    {%- if message.role != "user" %}{% continue %}{% endif %}
    {%- set seen.questions = seen.questions + 1 %}
{%- endfor %}
{%- for message in messages %}
    {{- turn(message.role) }}
    {%- if message.role == "assistant" and "</think>" in message.content %}
        {%- generation %}{{ message.content.split("</think>")[-1].lstrip("\\n") }}{% endgeneration %}
    {%- else %}
        {{- message.content }}
    {%- endif %}
    {{- "<|im_end|>\\n" }}
{%- endfor %}
{{- turn("assistant") }}{{ {"turn": seen.questions, "tag": "<é>", "thinks": enable_thinking is defined} | tojson }}
"""

ALTERNATING = """\
{{- bos_token }}
{%- for message in messages %}
    {%- if message.role != loop.cycle("user", "assistant") %}
        {{- raise_exception("The user and the assistant must take turns.") }}
    {%- elif message.role == "user" %}[ASK] {{ message.content }} [/ASK]
    {%- else %} {{ message.content }}{{ eos_token }}
    {%- endif %}
{%- endfor %}
"""

# It has no system role, and so puts that message at the start of the next.
TRIMMING = """\
{{ bos_token }}
{%- set rules = messages | selectattr("role", "equalto", "system") | map(attribute="content") | join(" ") %}
{%- for message in messages if message.role != "system" %}
<turn>{{ "model" if message.role == "assistant" else message.role }}
{{ rules ~ "\\n\\n" if loop.first and rules }}{{ message.content | trim }}<eos>
{% endfor %}
<turn>model
"""

# A processor gives each message as a list of parts.
PARTS = """\
{%- for message in messages %}
    {{- message.role | capitalize }}:
    {%- for part in message.content %}{{ "<image>" if part.type == "image" else " " + part.text }}{% endfor %}
    {{- eos_token + "\\n" }}
{%- endfor %}
{%- if add_generation_prompt %}Assistant:{% endif %}
"""

CHAT_TEMPLATES = {
    "default-system": DEFAULT_SYSTEM,
    "reasoning": REASONING,
    "alternating": ALTERNATING,
    "trimming": TRIMMING,
    "parts": PARTS,
}
