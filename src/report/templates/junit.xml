<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="craftodds" tests="{{ findings.len() }}" failures="{{ self.count(Severity::Failure) }}" errors="{{ self.count(Severity::Error) }}" skipped="{{ self.count(Severity::Notice) }}">
  {%- for finding in findings %}
    <testcase classname="{{ self::printable(finding.subject) }}" name="{{ self::printable(finding.name) }}"
    {%- if let Some((file, line)) = finding.place %} file="{{ self::printable(file) }}" line="{{ line }}"{% endif %}>
      {%- match finding.severity %}
      {%- when Severity::Failure %}<failure message="{{ self::printable(finding.message) }}">{{ self::printable(finding.message) }}</failure>
      {%- when Severity::Error %}<error message="{{ self::printable(finding.message) }}">{{ self::printable(finding.message) }}</error>
      {%- when Severity::Notice %}<skipped message="{{ self::printable(finding.message) }}"/>
      {%- when Severity::Pass %}<system-out>{{ self::printable(finding.message) }}</system-out>
      {%- endmatch -%}
    </testcase>
  {%- endfor %}
  </testsuite>
</testsuites>
