<?xml version="1.0" encoding="UTF-8"?>
<testsuites><testsuite name="{{lab}}" tests="{{count}}" failures="{{failures}}" errors="{{errors}}" skipped="{{skipped}}">
{{#tests}}
<testcase name="{{name}}" classname="{{lab}}">{{#element}}<{{.}} message="{{message}}"></{{.}}>{{/element}}</testcase>
{{/tests}}
</testsuite></testsuites>
