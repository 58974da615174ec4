package io.rdmaconnect.it;

@On(Link.VERBS)
class VerbsPythonIT extends PythonPeer {}
