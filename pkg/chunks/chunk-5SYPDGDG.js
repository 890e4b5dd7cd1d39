var n=["auto","full","compact","names"],o=e=>n.find(t=>t===e),i={detail:"auto",before:"input",collapsed:[]};export{o as a,i as b};
